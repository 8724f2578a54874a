"""Pore pressure and uplift in a dam and its foundation."""

from dataclasses import replace

from crestline.i18n import N_
from crestline.instruments.concrete import CONCRETE_DISPLACEMENT
from crestline.site import Quantity

PIEZOMETER = replace(CONCRETE_DISPLACEMENT, name="piezometer", quantity=Quantity.PRESSURE, label=N_("Piezometer"))
