"""The flow at a dam's weirs and drains."""

from dataclasses import replace

from crestline.i18n import N_
from crestline.instruments.concrete import CONCRETE_DISPLACEMENT
from crestline.site import Quantity

SEEPAGE = replace(CONCRETE_DISPLACEMENT, name="seepage", quantity=Quantity.FLOW, label=N_("Seepage"))
