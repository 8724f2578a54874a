"""Which model to trust, and whether it beats the baselines."""

import numpy as np
from scipy.special import stdtrit

from crestline.arrays import Floats
from crestline.evaluation.results import Mode, ModelResult
from crestline.i18n import Message, msg
from crestline.models.registry import MODELS

CLEAR_LEAD = 0.85  # validation RMSE, against the blend's, at which one model is preferred to it
FEWEST_COMPARED = 5
MOST_PERSISTENCE = 0.95


def trusted(models: dict[str, ModelResult], mode: Mode) -> str:
    """Chosen on validation alone: choosing on the test part would flatter its scores."""
    errors = {name: m.curves[mode].validation_rmse or 0.0 for name, m in models.items() if mode in m.curves}
    return min(errors, key=lambda name: errors[name] * (CLEAR_LEAD if name == "auto" else 1))


def compare(errors: Floats, rival: Floats) -> int:
    """1 if `errors` are smaller beyond chance, −1 if larger: a paired test at 95 % that allows for autocorrelation."""
    known = np.isfinite(errors + rival)
    gain = (np.abs(rival) - np.abs(errors))[known]  # squares would let one large error drown the test
    if len(gain) < FEWEST_COMPARED or not gain.std():
        return 0
    gain_in_squares = np.mean((rival**2 - errors**2)[known])
    if gain.mean() * gain_in_squares <= 0:  # the RMSE, which the verdict quotes, would say the opposite
        return 0
    centred = gain - gain.mean()
    bias = 2 / len(gain)  # by about this much, a short series understates its own autocorrelation
    persistence = np.clip((centred[1:] @ centred[:-1]) / (centred @ centred) + bias, 0, MOST_PERSISTENCE)
    count = max(len(gain) * (1 - persistence) / (1 + persistence), 2)  # of independent readings
    t = gain.mean() / gain.std(ddof=1) * np.sqrt(count)
    return int(np.sign(t)) if abs(t) > stdtrit(count - 1, 0.975) else 0


def _against(
    models: dict[str, ModelResult], best: str, rival: str, mode: Mode, observed: Floats
) -> tuple[int, Message]:
    """The outcome, as `compare` gives it, and the same in words."""
    mine = models[best].curves[mode]
    theirs = models[rival].curves[mode]
    outcome = compare(*(observed - curve.predicted[-len(observed) :] for curve in (mine, theirs)))
    values = {
        "rival": msg(MODELS[rival].label),
        "mine": f"{mine.test.rmse or 0:.3g}",
        "theirs": f"{theirs.test.rmse or 0:.3g}",
    }
    values["mode"] = msg("long-range") if mode == Mode.LONG_RANGE else msg("rolling")
    if outcome > 0:
        return outcome, msg("it is significantly better than {rival} ({mode} RMSE {mine} against {theirs})", **values)
    if outcome < 0:
        return outcome, msg("it is significantly worse than {rival} ({mode} RMSE {mine} against {theirs})", **values)
    return outcome, msg("it does not differ significantly from {rival} ({mode} RMSE {mine} against {theirs})", **values)


def verdict(models: dict[str, ModelResult], best: str, observed: Floats) -> Message:
    """`observed` is the test part."""
    name = msg(MODELS[best].label)
    if not models[best].curves[Mode.ROLLING].test.n:
        return msg("{model} did best on validation, but no test reading has its loads, so it is untested.", model=name)
    rivals = [
        (rival, mode) for rival, mode in (("hst", Mode.LONG_RANGE), ("last-value", Mode.ROLLING)) if rival in models
    ]
    outcomes = {rival: _against(models, best, rival, mode, observed) for rival, mode in rivals if rival != best}
    clauses = [clause for _, clause in outcomes.values()]
    for rival, (outcome, clause) in outcomes.items():
        if outcome < 0:
            return msg(
                "Validation and test disagree: {model} did best on validation, but on the test readings {first}. "
                "The point may have changed its behaviour. Look at the residuals, and until you know why, "
                "rely on no prediction that {rival} does not bear out.",
                model=name,
                first=clause,
                rival=msg(MODELS[rival].label),
            )
    if not clauses:
        return msg("No model did better on validation than repeating the last value, so use that.")
    if len(clauses) == 1:
        return msg("Use {model}: on the test readings {first}.", model=name, first=clauses[0])
    return msg(
        "Use {model}: on the test readings {first}, and {second}.", model=name, first=clauses[0], second=clauses[1]
    )
