"""What a site's network sees and learns: the loads' history on a dam, and recent changes in a pit."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from crestline.arrays import Floats, Ints, Singles, stride_for
from crestline.statistics.factors import Scaler
from crestline.statistics.inputs import AGE_INPUTS, load_inputs, season_of
from crestline.statistics.record import LEAD_IN, Record

WINDOW_EDGES = (240, 150, 100, 65, 42, 27, 17, 10, 5, 2, 0)  # days back; the LSTM takes a step for each window
MOST_DAYS = 600  # of a dam's surveys; more are gathered into this many stretches
_UNUSED = (*AGE_INPUTS, "half-year")

SPANS = np.array([16, 8, 4, 2, 1])  # readings back, over which a pit point's rate is taken
LEADS = (1, 2, 3, 5, 8, 13, 21, 34)  # readings ahead that are learned
MOST_CHANGES = 1200
GROWTH = 0.75  # a change grows with this power of its lead: between a random walk's ½ and a steady rate's 1
LEAST_SCALE = 0.2  # of the point's usual change, so that a spell of equal readings does not blow the next one up
TINY = 1e-12


@dataclass(frozen=True, eq=False)
class Inputs:
    """A row for each reading."""

    steps: Floats  # readings × steps × channels, oldest first: the LSTM runs over these
    present: Floats  # the dense layers take these beside the LSTM's memory

    def __getitem__(self, rows: Ints) -> "Inputs":
        return Inputs(self.steps[rows], self.present[rows])


@dataclass(frozen=True, eq=False)
class Scalers:
    steps: Scaler
    present: Scaler

    def __call__(self, inputs: Inputs) -> tuple[Singles, Singles]:
        return self.steps(inputs.steps).astype(np.float32), self.present(inputs.present).astype(np.float32)


@dataclass(frozen=True, eq=False)
class Samples:
    inputs: Inputs
    scalers: Scalers
    direct: Floats  # columns that reach the outputs past the network
    targets: Floats  # a column for each output; NaN where there was no reading
    mirrored: Inputs | None = None  # of the opposite movement, which must give the opposite output
    longest_lead: float = 0.0  # in usual intervals


def load_history(record: Record) -> Inputs:
    """The loads' means over windows that shorten towards each reading; and the loads, smoothed and changing."""
    means = [load.means(record.days, WINDOW_EDGES) for load in record.loads.values()]
    season = season_of(record.days[:, None] - np.array(WINDOW_EDGES[1:]))
    loads = load_inputs(record)
    present = [columns for name, columns in loads.items() if name not in _UNUSED]
    present += [np.diff(loads["heat"])] if "heat" in loads else []  # warm and cold spells, which the season drowns
    return Inputs(np.stack([*means, np.sin(season), np.cos(season)], 2), np.hstack(present))


def load_samples(records: Sequence[Record]) -> Samples:
    """A row for each survey, and an output for each point. They all follow the same loads."""
    days = np.unique(np.floor(np.concatenate([record.days for record in records])))
    days = days[:: stride_for(len(days), MOST_DAYS)]
    targets = np.full((len(days), len(records)), np.nan)
    for place, record in enumerate(records):
        read = np.floor(record.days)
        in_sample = np.isin(read, days)
        targets[np.searchsorted(days, read[in_sample]), place] = Scaler.of(record.values)(record.values[in_sample])
    inputs = load_history(replace(records[0], days=days, values=days, origin=days[0] - LEAD_IN))
    scalers = Scalers(Scaler.of(np.vstack(list(inputs.steps))), Scaler.of(inputs.present))
    age = days - days[0] + LEAD_IN
    ageing = np.column_stack([age, np.log(age)])
    return Samples(inputs, scalers, np.hstack([scalers.present(inputs.present), Scaler.of(ageing)(ageing)]), targets)


@dataclass(frozen=True, eq=False)
class Pace:
    """What is usual for a pit point. With it, the points of a site look alike, whatever their sizes and units."""

    interval: float
    change: float

    @classmethod
    def of(cls, record: Record) -> "Pace":
        return cls(record.interval, float(np.mean(abs(np.diff(record.values)))) + TINY)


def change_history(record: Record, pace: Pace, origins: Ints, leads: Floats) -> tuple[Inputs, Floats]:
    """What is known at the rows `origins`, for so many usual intervals later; and the unit of the change till then."""
    earlier = np.maximum(origins[:, None] - SPANS, 0)
    spanned = (record.days[origins, None] - record.days[earlier]) / pace.interval
    travelled = np.r_[0, np.cumsum(abs(np.diff(record.values)))]
    recent = (travelled[origins] - travelled[earlier[:, 0]]) / np.maximum(origins - earlier[:, 0], 1)
    scale = recent + LEAST_SCALE * pace.change
    rates = (record.values[origins, None] - record.values[earlier]) / np.maximum(spanned, 1) ** GROWTH / scale[:, None]
    steps = np.stack([rates, np.log1p(spanned) - 1], 2)
    present = np.column_stack([rates, np.log1p(leads) - 1, np.log(scale / pace.change)])
    return Inputs(steps, present), scale * np.maximum(leads, 1) ** GROWTH


def mirror(inputs: Inputs) -> Inputs:
    """The same history upside down. A pit at rest is then never given the bias of its busy months."""
    is_rate = np.arange(inputs.present.shape[1]) < len(SPANS)
    return Inputs(inputs.steps * [-1, 1], np.where(is_rate, -inputs.present, inputs.present))


def change_samples(records: Sequence[Record], ahead: int) -> Samples:
    """A row for each point, origin and lead, or a fixed draw of them. All the points share the one output."""
    rng = np.random.default_rng(0)
    histories = []
    targets = []
    longest_lead = 1.0
    for record in records:
        by_lead = [(np.arange(len(record) - lead), lead) for lead in (*LEADS, ahead) if lead < len(record)]
        origins = np.concatenate([rows for rows, _ in by_lead])
        later = np.concatenate([rows + lead for rows, lead in by_lead])
        drawn = rng.permutation(len(origins))[: MOST_CHANGES // len(records)]
        pace = Pace.of(record)
        leads = (record.days[later] - record.days[origins]) / pace.interval
        inputs, unit = change_history(record, pace, origins[drawn], leads[drawn])
        histories.append(inputs)
        targets.append((record.values[later] - record.values[origins])[drawn] / unit)
        longest_lead = max(longest_lead, float(leads[drawn].max()))
    inputs = Inputs(np.vstack([one.steps for one in histories]), np.vstack([one.present for one in histories]))
    unscaled = Scaler(np.zeros(1), np.ones(1))
    target = np.concatenate(targets)[:, None]
    return Samples(inputs, Scalers(unscaled, unscaled), target[:, :0], target, mirror(inputs), longest_lead)
