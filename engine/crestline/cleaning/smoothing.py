"""Gaussian and Symlet wavelet denoising."""

import numpy as np

from crestline.arrays import Floats

MEDIAN_IN_SD = 0.6745  # of |z|, for a standard normal z


def gaussian(days: Floats, values: Floats, sigma: float, reach: int) -> Floats:
    """Weights fall with the distance in time (`sigma` days), so nothing is smeared across a gap."""
    sums = values.copy()
    weights = np.ones(len(values))
    for lag in range(1, min(reach, len(values) - 1) + 1):
        weight = np.exp(-0.5 * ((days[lag:] - days[:-lag]) / sigma) ** 2)
        sums[lag:] += weight * values[:-lag]
        sums[:-lag] += weight * values[lag:]
        weights[lag:] += weight
        weights[:-lag] += weight
    return sums / weights


def wavelet(values: Floats, order: int, levels: int) -> Floats:
    """Soft thresholding at the universal threshold, with the noise judged from the finest details."""
    import pywt

    name = f"sym{order}"
    levels = min(levels, pywt.dwt_max_level(len(values), name))
    if levels < 1:
        return values
    coarse, *details = pywt.wavedec(np.array(values), name, level=levels)
    noise_sd = np.median(np.abs(details[-1])) / MEDIAN_IN_SD
    threshold = noise_sd * np.sqrt(2 * np.log(len(values)))
    kept = [np.sign(detail) * np.maximum(np.abs(detail) - threshold, 0) for detail in details]
    return np.asarray(pywt.waverec([coarse, *kept], name)[: len(values)])
