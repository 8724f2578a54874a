"""The water table and pore pressure around a pit."""

from dataclasses import replace

from crestline.i18n import N_
from crestline.instruments.pit_movement import PIT_MOVEMENT
from crestline.site import Quantity

GROUNDWATER = replace(PIT_MOVEMENT, name="groundwater", quantity=Quantity.PRESSURE, label=N_("Groundwater"))
