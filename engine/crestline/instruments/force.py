"""The force in a pit's struts and anchors."""

from dataclasses import replace

from crestline.i18n import N_
from crestline.instruments.pit_movement import PIT_MOVEMENT

FORCE = replace(PIT_MOVEMENT, name="force", measure="force", label=N_("Strut or anchor force"))
