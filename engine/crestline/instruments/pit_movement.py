"""The movement of a pit's walls, ground and neighbours. The other kinds in a pit start from it."""

from crestline.i18n import N_
from crestline.instruments.specification import BandRule, RuleSet, Specification
from crestline.site import Kind

PIT_MOVEMENT = Specification(
    name="pit-movement",
    site=Kind.PIT,
    loads=(),
    needs=(),
    long_range=False,
    cyclic=False,
    terms=(),
    ageing=(),
    residuals="walking",
    baselines=("last-value",),
    blended=("structural", "last-value"),
    tree_rounds=10,
    # A pit changes with each stage of the work, and the structural model's own spread reflects stages long past.
    band=BandRule(memory=0.08, prior_errors=0.0, extra_freedom=4),
    rules=(RuleSet.LIMITS,),
    look_back_days=7,
    forecast_days=14,
    label=N_("Pit movement"),
    normal=N_("The latest reading is within its limits."),
    inspection=N_("Inspect the wall, the struts and the ground there."),
    reports=("daily", "weekly", "notice", "periodic", "model"),
)
