"""Pore pressure and uplift in a dam and its foundation."""

from dataclasses import replace

from crestline.i18n import N_
from crestline.instruments.concrete import CONCRETE_DISPLACEMENT, RAIN_TERMS
from crestline.instruments.specification import BandRule
from crestline.site import Quantity, Role
from crestline.units import Amount

PIEZOMETER = replace(
    CONCRETE_DISPLACEMENT,
    name="piezometer",
    quantity=Quantity.PRESSURE,
    loads=(Role.LEVEL, Role.TAILWATER, Role.TEMPERATURE, Role.RAINFALL),
    terms=(
        *("level", "cubic", "smooth level", "past level", "lag by level", "smooth past", "fine past", "tailwater"),
        *("year", "half-year", "year by level", "heat", "heat by level"),
        *RAIN_TERMS,
    ),
    ageing=("settling in weeks", "settling in months"),  # a head cannot rise for ever
    # Its scatter while it beds in, or in one wet year, inflates the structural model's own spread for good.
    band=BandRule(memory=0.15, prior_errors=5.0, extra_freedom=4, least_scale=0.5),
    runs_dry=True,
    widest_band=Amount(3, "m"),
    label=N_("Piezometer"),
    inspection=N_("Look for wet patches, boils and blocked drains there, and compare with the seepage."),
)
