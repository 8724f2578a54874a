"""What the loads do to a point, by a structural fit: the reversible parts, without the ageing and the residuals."""

import numpy as np

from crestline.arrays import YEAR, Floats
from crestline.models.structural.kalman import KalmanFilter
from crestline.models.structural.likelihood import posterior
from crestline.models.structural.model import Structural
from crestline.models.structural.terms import Design
from crestline.statistics.record import Record

LONGEST_HIDDEN = YEAR
FEWEST_WINDOWS = 4  # in a short record


def response_parameters(fit: Structural) -> dict[str, Floats]:
    """All that `response` needs, as plain arrays that a project can store."""
    reversible = fit.design.parts != "ageing"
    return fit.design.parameters() | {"coefficients": fit.scaler.spread * fit.mean * reversible}


def response(parameters: dict[str, Floats], record: Record) -> Floats:
    return Design.restored(parameters)(record) @ parameters["coefficients"]


def held_out_response(fit: Structural, record: Record) -> Floats:
    """The response at the fitted readings, each time from coefficients that did not see the months around it.

    A fit flatters its own readings, so a band that was scaled to its residuals would be too narrow. Here equation (5)
    is solved without each of several overlapping windows, and every reading blends the two windows that hide it.
    """
    seen = fit.fold.cleaned
    columns = np.column_stack([fit.design(seen), fit.scaler(seen.values)])
    kalman = KalmanFilter(seen.days, fit.prior.lifetimes)
    white = kalman.run(columns, fit.variances.amplitudes(fit.prior), fit.variances.noise).whitened
    gram = white.T @ white
    g = fit.variances.groups[fit.design.groups]
    x = fit.design(record) * (fit.design.parts != "ageing")
    reach = min(LONGEST_HIDDEN, float(np.ptp(record.days)) / FEWEST_WINDOWS) / 2
    blended = np.zeros(len(record))
    for centre in np.arange(record.days[-1], record.days[0] - reach, -reach):
        hidden = white[abs(seen.days - centre) < reach]
        mean, _ = posterior(gram - hidden.T @ hidden, g)
        blended += np.maximum(1 - abs(record.days - centre) / reach, 0) * (x @ mean)
    return np.asarray(fit.scaler.spread * blended)
