"""The opening of a dam's joints and cracks."""

from dataclasses import replace

from crestline.i18n import N_
from crestline.instruments.concrete import CONCRETE_DISPLACEMENT

JOINT = replace(CONCRETE_DISPLACEMENT, name="joint", measure="opening", label=N_("Joint or crack"))
