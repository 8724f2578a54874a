"""The opening of a dam's joints and cracks."""

from dataclasses import replace

from crestline.i18n import N_
from crestline.instruments.concrete import CONCRETE_DISPLACEMENT
from crestline.units import Amount

JOINT = replace(
    CONCRETE_DISPLACEMENT,
    name="joint",
    measure="opening",
    widest_band=Amount(1, "mm"),
    label=N_("Joint or crack"),
    inspection=N_("Measure the opening by hand, and look for leakage and for new cracks beside it."),
)
