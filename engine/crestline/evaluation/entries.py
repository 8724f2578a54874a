"""Entering models in the contest: their predictions on each validation stretch, and their final ones."""

from collections.abc import Collection, Mapping
from dataclasses import replace

import numpy as np

from crestline.arrays import Floats
from crestline.evaluation.blend import blend
from crestline.evaluation.entry import Entry, Spreads
from crestline.evaluation.results import Mode
from crestline.i18n import msg
from crestline.jobs import Job, Progress
from crestline.models.neural.published import ssa_lstm
from crestline.models.part import Shared, TrainingPart
from crestline.models.registry import FEWEST_FOR_NETWORKS, MODEL_NAMES, MODELS, NETWORKS, trainer_of
from crestline.models.structural.model import Spread
from crestline.settings.recipe import Lstm
from crestline.statistics.record import Record

SEARCH_SHARE = 0.8  # of the progress, where there is a sparrow search
BLENDED_NETWORK = "lstm"


def enter(name: str, shared: Shared | None, part: TrainingPart, record: Record, keep: bool = False) -> Entry:
    """Train one model. `record` is the point's whole record, which it sees only to predict it."""
    trained = shared.train(part) if shared else trainer_of(name)(part)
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
        convergence=trained.convergence,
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


def lacking_networks(names: Collection[str], part: TrainingPart, shared: Mapping[str, Shared]) -> set[str]:
    """Those of these models that the point cannot have."""
    can_train_alone = part.recipe.as_published and len(part.record) >= FEWEST_FOR_NETWORKS
    return {name for name in names if name in NETWORKS and name not in shared and not can_train_alone}


def entries_for(
    names: Collection[str],
    part: TrainingPart,
    record: Record,
    shared: Mapping[str, Shared],
    tuned: Lstm | None,
    job: Job,
    keep: bool = False,
) -> dict[str, Entry]:
    """These models of one point, and all that they rest on.

    `shared` holds the site's networks by model, that of the blend under `auto`. `tuned` spares a published search.
    """
    blended = record.specification.blended if "auto" in names else ()
    search = None
    if "ssa-lstm" in names and "ssa-lstm" not in shared and tuned is None:
        tuned, search = ssa_lstm.search(part, job.part(0, SEARCH_SHARE))
    tuned_part = replace(part, recipe=part.recipe.model_copy(update={"lstm": tuned}))

    wanted = {"structural", *names, *(name for name in blended if name not in NETWORKS)}
    untrained = [name for name in MODEL_NAMES if name in wanted and (name != "auto" or name in shared)]
    calls = [(name, shared.get(name), tuned_part if name == "ssa-lstm" else part, record, keep) for name in untrained]
    training = job.part(SEARCH_SHARE if search else 0, 1)
    training.tell(0, msg("Training the models"))
    entries = {}
    for done, (name, entry) in enumerate(zip(untrained, job.map(enter, calls), strict=True), 1):
        entries[name] = replace(entry, search=search) if name == "ssa-lstm" and search else entry
        text = msg("{model} is trained", model=msg(MODELS[name].label))
        own_search = None if name in shared else entry.search
        training.progress(Progress(done / len(untrained), text, model=name, search=own_search))
    if blended:
        members = {name: entries.get("auto" if name in NETWORKS else name) for name in blended}
        entries["auto"] = blend(part, {name: entry for name, entry in members.items() if entry})
    return entries
