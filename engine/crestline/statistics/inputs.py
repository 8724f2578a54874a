"""The loads, their lags, the season and the age at each reading: what the models' columns are made from."""

import numpy as np

from crestline.arrays import YEAR, Floats
from crestline.site import Role
from crestline.statistics.record import Record

# In days. A dam answers to its loads with a lag, so each is also smoothed over these.
HALF_LIVES = {
    Role.LEVEL: (3, 10, 30, 90),
    Role.TAILWATER: (3, 30),
    Role.TEMPERATURE: (1, 3, 7, 15, 30, 60, 120),
    Role.RAINFALL: (1, 3, 10, 30),
}
SETTLING_TIMES = YEAR * np.array([0.15, 0.5, 1.5])
SHORTEST_SEASONAL = 0.5 * YEAR  # of a record that can show a season
AGE_INPUTS = ("age", "log-age", "unsettled")
_OPTIONAL_LOADS = {"tail": Role.TAILWATER, "heat": Role.TEMPERATURE, "rain": Role.RAINFALL}

Inputs = dict[str, Floats]  # by name, with a row for each reading


def season_of(days: Floats) -> Floats:
    """In radians."""
    return 2 * np.pi * days / YEAR


def load_inputs(record: Record) -> Inputs:
    """Unscaled."""
    days = record.days
    level = record.level[:, None]
    past = record.loads[Role.LEVEL].lagged(days, HALF_LIVES[Role.LEVEL])
    season = season_of(days)
    age = (days - record.origin)[:, None]
    inputs = {
        "level": level,
        "past": past,
        "change": past - level,
        "year": np.column_stack([np.sin(season), np.cos(season)]),
        "half-year": np.column_stack([np.sin(2 * season), np.cos(2 * season)]),
        "age": age,
        "log-age": np.log(age),
        "unsettled": np.exp(-age / SETTLING_TIMES),
    }
    for name, role in _OPTIONAL_LOADS.items():
        if load := record.loads.get(role):
            inputs[name] = np.column_stack([load.at(days), load.lagged(days, HALF_LIVES[role])])
    return inputs
