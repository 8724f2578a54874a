"""The displacement of a dam's body: wires, pendulums and levelling points. The other kinds on a dam start from it."""

from crestline.i18n import N_
from crestline.instruments.specification import BandRule, RuleSet, Specification
from crestline.site import Kind, Role
from crestline.units import Amount

WATER_TERMS = (
    "level",
    "cubic",
    "smooth level",
    "past level",
    "lag by level",
    "smooth past",
    "fine past",
    "level by age",
    "level, drifting",
)
HEAT_TERMS = ("year", "half-year", "year by level", "year, drifting", "heat", "heat by level")
RAIN_TERMS = ("rain", "rain by level")

CONCRETE_DISPLACEMENT = Specification(
    name="concrete-displacement",
    site=Kind.DAM,
    loads=(Role.LEVEL, Role.TEMPERATURE, Role.RAINFALL),
    needs=(Role.LEVEL,),
    long_range=True,
    cyclic=True,
    terms=(*WATER_TERMS, *HEAT_TERMS, *RAIN_TERMS),
    ageing=("θ", "ln θ", "settling in years"),
    residuals="drifting",
    baselines=("hst", "last-value"),
    blended=("structural", "lstm", "hst"),
    tree_rounds=120,
    band=BandRule(memory=0.5, prior_errors=2.0, extra_freedom=1),
    rules=(RuleSet.LIMITS, RuleSet.REFERENCE),
    widest_band=Amount(3, "mm"),
    look_back_days=31,
    forecast_days=365,
    label=N_("Dam displacement"),
    normal=N_("The latest reading behaves as in the reference period."),
    inspection=N_("Look for new cracks, offset joints and leakage there."),
    reports=("monthly", "yearly", "periodic", "daily", "model"),
)
