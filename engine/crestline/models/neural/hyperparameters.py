"""An LSTM's five hyperparameters as a place in a search."""

from collections.abc import Sequence

import numpy as np

from crestline.arrays import Floats
from crestline.i18n import msg
from crestline.jobs import Progress, Search
from crestline.settings.recipe import Flock, Lstm, Ranges


def bounds_of(ranges: Ranges) -> tuple[Floats, Floats]:
    low, high = np.array(list(ranges.model_dump().values()), float).T
    return low, high


def settings_at(position: Floats) -> Lstm:
    rate, epochs, batch, units1, units2 = position.tolist()
    return Lstm(
        rate=float(f"{rate:.3g}"), epochs=round(epochs), batch=round(batch), units1=round(units1), units2=round(units2)
    )


def average(optima: Sequence[Lstm]) -> Lstm:
    """The paper's way from several searches to one set."""
    return settings_at(np.mean([list(settings.model_dump().values()) for settings in optima], 0))


def progress_of(search: Search, flock: Flock) -> Progress:
    done = len(search.errors)
    text = msg("Sparrow search, iteration {done} of {all}", done=done - 1, all=flock.iterations)
    return Progress(done / (flock.iterations + 1), text, model="ssa-lstm", search=search)
