"""The monitoring items of a pit that move as `pit_movement` says, each in its own words."""

from dataclasses import replace

from crestline.i18n import N_
from crestline.instruments.pit_movement import PIT_MOVEMENT

WALL = replace(PIT_MOVEMENT, name="wall", measure="horizontal", label=N_("Wall movement"))
GROUND_SETTLEMENT = replace(
    PIT_MOVEMENT,
    name="ground-settlement",
    measure="vertical",
    label=N_("Ground settlement"),
    inspection=N_("Look for cracks in the ground, leaks in the wall, and loads near the edge."),
)
BUILDING_SETTLEMENT = replace(
    GROUND_SETTLEMENT,
    name="building-settlement",
    words=r"建筑|房屋|构筑|building",
    label=N_("Building settlement"),
    inspection=N_("Look for new or wider cracks in the building."),
)
BASE_HEAVE = replace(
    GROUND_SETTLEMENT,
    name="base-heave",
    words=r"隆起|坑底|heave",
    label=N_("Base heave"),
    inspection=N_("Look for boils and soft ground at the base, and check the columns."),
)
CRACK = replace(
    PIT_MOVEMENT,
    name="crack",
    measure="opening",
    rests_at_zero=True,
    label=N_("Crack"),
    inspection=N_("Measure the opening by hand, and look for new cracks beside it."),
)
