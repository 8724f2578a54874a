import pickle
from dataclasses import replace
from datetime import date

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.signal import lfilter

from crestline.analysis.reporting import write_tables
from crestline.evaluation.results import Mode
from crestline.presentation.diagnostics import autocorrelation, histogram
from crestline.presentation.formats import fixed, precise, reading_digits, text_width
from crestline.presentation.profiles import alignments, profiles, survey_days
from crestline.presentation.site_tables import characteristic_table
from crestline.reports.gaps import gaps
from crestline.reports.layout import PAGE_WIDTH, fitted, wrapped

EXACT = dict.fromkeys(["predicted", "lower", "upper"], lambda text: float(text or "nan"))


def test_csv_files_hold_the_run_exactly(dam, tmp_path):
    files = write_tables(dam.run, tmp_path / "new")
    assert all(file.read_bytes().startswith(b"\xef\xbb\xbfpoint,model,mode,part,") for file in files)
    predictions, metrics = (pd.read_csv(file, converters=EXACT) for file in files)
    assert list(predictions)[4:] == ["time", "observed", "predicted", "lower", "upper"]
    assert list(metrics)[4:] == ["n", "mae", "rmse", "mape", "r2", "coverage"]
    result = dam.run.results[0]
    for (name, mode), rows in predictions.groupby(["model", "mode"]):
        curve = result.models[name].curves[Mode(mode)]
        assert np.array_equal(pd.to_datetime(rows.time), result.times)
        np.testing.assert_array_equal(
            rows[["predicted", "lower", "upper"]].T, [curve.predicted, curve.lower, curve.upper]
        )
        test = rows[rows.part == "test"]
        assert len(test) == len(result.times) - result.n_train
        score = metrics.set_index(["model", "mode", "part"]).loc[name, mode, "test"]
        assert score.rmse == pytest.approx(np.sqrt(((test.observed - test.predicted) ** 2).mean()))
    assert not any(word in file.read_text("utf-8") for file in files for word in ("nan", "None"))


def test_csv_labels_stay_text(dam, tmp_path):
    labels = {"=1+1": "'=1+1", "-5": "'-5", "+a": "'+a", "@a": "'@a", 'EX3-4′, "b"': 'EX3-4′, "b"', "a\nb": "a\nb"}
    run = replace(dam.run, results=tuple(replace(dam.run.results[0], label=label) for label in labels))
    for file in write_tables(run, tmp_path):
        assert list(pd.read_csv(file).point.unique()) == list(labels.values())


def test_numbers_never_round_an_error_to_zero():
    assert [str(precise(value)) for value in (1.23456, 0.0000432, 0)] == ["1.235", "0.000043", "0.000"]
    assert str(fixed(-0.001)) == "0.00"
    assert fixed(float("nan")) is None
    assert str(pickle.loads(pickle.dumps(fixed(153.00123, reading_digits("m", 0.004))))) == "153.0012"


@given(st.text("ab 1.（）测点，。\u00a0", max_size=200), st.floats(2, 40))
def test_wrapping_loses_nothing_and_fits(text, width):
    lines = wrapped(text, width)
    assert "".join("".join(lines).split()) == "".join(text.split())
    assert all(text_width(line) <= width + 0.02 for line in lines)


def test_the_widest_table_fits_the_page_without_breaking_a_number(dam):
    grid = fitted(characteristic_table(dam.site, dam.site.points, date(2020, 1, 1), date(2020, 12, 31)))
    assert sum(grid.widths) == pytest.approx(PAGE_WIDTH)
    assert grid.size >= 7
    assert all(len(grid.lines(text, j)) == 1 for row in grid.texts[1:] for j, text in enumerate(row))


def test_diagnostics_recover_a_planted_correlation():
    errors = lfilter([1], [1, -0.7], np.random.default_rng(0).standard_normal(20_000))
    errors[:5] = np.nan
    correlation, chance = autocorrelation(errors)
    np.testing.assert_allclose(correlation[:4], 0.7 ** np.arange(1, 5), atol=0.03)
    assert chance == pytest.approx(0.0139, abs=1e-4)
    assert histogram(errors)[0].sum() == 19_995
    assert histogram(np.full(9, 1e20 / 3e19))[0].sum() == 9
    assert len(autocorrelation(np.zeros(9))[0]) == 0


def test_profiles_keep_lines_apart_and_leave_excluded_readings_blank(dam):
    merged = [replace(point, group="Wires") for point in dam.site.points[:6]]
    crest, gallery = alignments(merged[::-1])
    assert (crest.elevation, gallery.elevation, crest.positions.tolist()) == (153, 118, [75, 150, 225])
    days = survey_days(dam.site, crest)
    values = profiles(dam.site, crest, days)
    assert np.array_equal(np.isnan(values[:, 0]), dam.site.excluded(crest.points[0]))
    assert np.array_equal(values[:, 1], crest.points[1].readings.values)


@pytest.mark.parametrize(
    ("days", "expected"),
    [
        (range(0, 100, 7), []),
        ([*range(30), *range(30, 100, 7)], []),  # a change of rhythm
        ([*range(40), *range(60, 100)], [(date(2020, 2, 9), date(2020, 3, 1))]),
        (range(50), [(date(2020, 2, 19), None)]),
        ([*range(-90, -60), *range(-10, 100)], []),  # before the period
        ([], [(None, None)]),
    ],
)
def test_gaps(days, expected):
    times = np.datetime64("2020-01-01", "s") + 86400 * np.array(days, np.int64)
    assert list(gaps(times, date(2020, 1, 1), date(2020, 4, 9), 3)) == expected
