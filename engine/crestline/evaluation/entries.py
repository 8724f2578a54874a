"""Entering models in the contest: their predictions on each validation stretch, and their final ones."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

import numpy as np

from crestline.arrays import Floats
from crestline.evaluation.blend import blend
from crestline.evaluation.entry import Entry, Spreads
from crestline.evaluation.results import Mode
from crestline.i18n import msg
from crestline.jobs import Job, Progress
from crestline.models.contract import Trained
from crestline.models.group import Group, TrainingPart
from crestline.models.neural import ssa_lstm
from crestline.models.registry import MODEL_NAMES, MODELS, NETWORKS, trainer_of
from crestline.models.structural.model import Spread
from crestline.settings.recipe import Lstm
from crestline.statistics.record import Record

SEARCH_SHARE = 0.8  # of the progress, where there is a sparrow search


def enter(name: str, group: Group, records: Sequence[Record], keep: bool = False) -> list[Entry]:
    """Train one model on a group. `records` are the points' whole records, which it sees only to predict them."""
    models = trainer_of(name)(group)
    return [_entry(*one, keep) for one in zip(models, group, records, strict=True)]


def _entry(trained: Trained, part: TrainingPart, record: Record, keep: bool) -> Entry:
    known = [*(part.record[: fold.n_end] for fold in part.validation_folds), record]
    predictions = [fit.predict(rows, part.recipe.ahead) for fit, rows in zip(trained.fits, known, strict=True)]
    lowest = part.record.lowest
    by_mode = {
        Mode.LONG_RANGE: [np.maximum(prediction.long_range, lowest) for prediction in predictions],
        Mode.ROLLING: [np.maximum(prediction.rolling, lowest) for prediction in predictions],
    }
    spreads = [prediction for prediction in predictions if isinstance(prediction, Spread)]
    sd_by_mode = {
        Mode.LONG_RANGE: [spread.long_range_sd for spread in spreads],
        Mode.ROLLING: [spread.rolling_sd for spread in spreads],
    }
    return Entry(
        *_held_out_and_final(part, by_mode),
        spreads=Spreads(*_held_out_and_final(part, sd_by_mode)) if spreads else Spreads(),
        parameters=trained.fits[-1].parameters(),
        chosen=trained.chosen,
        search=trained.search,
        network_share=trained.network_share,
        fitted=trained.fits[-1] if keep else None,
    )


def _held_out_and_final(
    part: TrainingPart, by_mode: dict[Mode, list[Floats]]
) -> tuple[dict[Mode, list[Floats]], dict[Mode, Floats]]:
    """From an array for each fold."""
    held_out = {
        mode: [values[fold.n_fit :] for values, fold in zip(by_fold, part.validation_folds, strict=False)]
        for mode, by_fold in by_mode.items()
    }
    return held_out, {mode: by_fold[-1] for mode, by_fold in by_mode.items()}


def entries_for(
    names: Collection[str],
    part: TrainingPart,
    record: Record,
    tuned: Lstm | None,
    job: Job,
    keep: bool = False,
    pooled: Mapping[str, Entry] | None = None,
) -> dict[str, Entry]:
    """These models of one point, and all that they rest on.

    `tuned` spares the sparrow search, and `pooled` holds the models that were trained on the point's whole group.
    """
    members = []
    if "auto" in names:
        members = [*record.specification.blended, *(name for name in NETWORKS if name in names)]
    search = None
    if "ssa-lstm" in names and tuned is None:
        tuned, search = ssa_lstm.search(part, job.part(0, SEARCH_SHARE))
    tuned_part = replace(part, recipe=part.recipe.model_copy(update={"lstm": tuned}))

    entries = dict(pooled or {})
    wanted = {"structural", *names, *members} - {"auto", *entries}
    untrained = [name for name in MODEL_NAMES if name in wanted]
    calls = [(name, [tuned_part if name == "ssa-lstm" else part], [record], keep) for name in untrained]
    training = job.part(SEARCH_SHARE if search else 0, 1)
    training.tell(0, msg("Training the models"))
    for done, (name, (entry,)) in enumerate(zip(untrained, job.map(enter, calls), strict=True), 1):
        entries[name] = replace(entry, search=search) if name == "ssa-lstm" else entry
        text = msg("{model} is trained", model=msg(MODELS[name].label))
        training.progress(Progress(done / len(untrained), text, model=name, search=entry.search))
    if members:
        entries["auto"] = blend(part, {name: entries[name] for name in members})
    return entries
