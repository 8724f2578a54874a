"""The flow at a dam's weirs and drains."""

from dataclasses import replace

from crestline.i18n import N_
from crestline.instruments.piezometer import PIEZOMETER
from crestline.site import Quantity

SEEPAGE = replace(
    PIEZOMETER,
    name="seepage",
    quantity=Quantity.FLOW,
    lowest=0.0,
    widest_band=None,
    label=N_("Seepage"),
    inspection=N_("See whether the water is muddy, and compare with the piezometers upstream of it."),
)
