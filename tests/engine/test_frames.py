"""Sites from pandas frames, and results as frames."""

import io
import subprocess
import sys
from dataclasses import replace
from datetime import date, datetime, timedelta, timezone

import numpy as np
import pandas as pd
import pytest

from crestline.analysis.checking import check
from crestline.analysis.forecasting import forecast
from crestline.analysis.training import run
from crestline.cli import app
from crestline.errors import CrestlineError
from crestline.i18n import speaking
from crestline.project.contents import Project
from crestline.project.store import ProjectFile
from crestline.settings.checks import Checks, Limits, Scenario
from crestline.settings.recipe import Recipe
from crestline.site import Kind, Quantity, Role, Site
from engine.sites import pit_of, series, small_site

DAYS = pd.to_datetime(["2024-05-01", "2024-05-02", "2024-05-03"])


def frame(index=DAYS, **columns):
    return pd.DataFrame(columns or {"A": [1.0, 2.0, 3.0]}, index=index)


def test_columns_take_their_roles_and_units_and_a_level_makes_a_dam():
    given = frame(A=[1, 2, 3], H=[100.0, 101.0, 102.0], T=[5.0, 6.0, 7.0])
    site = Site.from_frame(given, points="A", level="H", temperature=["T"], units={"A": "mm", "H": "m"}, name="Upper")
    assert (site.name, site.kind) == ("Upper", Kind.DAM)
    assert [(p.label, p.unit, p.readings.values.tolist()) for p in site.points] == [("A", "mm", [1, 2, 3])]
    assert [(s.label, s.role, s.unit) for s in site.loads] == [("H", Role.LEVEL, "m"), ("T", Role.TEMPERATURE, "")]
    assert Site.from_frame(frame(), points="A").kind is None
    assert Site.from_frame(frame(), points="A", quantities={"A": "flow"}).points[0].quantity is Quantity.FLOW
    assert Site.from_frame(frame(), points="A", kind="pit").kind is Kind.PIT


@pytest.mark.parametrize("zone", [None, "Asia/Shanghai"])
@pytest.mark.parametrize("resolution", ["s", "ms", "us", "ns"])
def test_times_keep_their_clock_at_any_resolution(resolution, zone):
    index = pd.DatetimeIndex(["2024-05-01 08:30"], tz=zone).as_unit(resolution)
    given = frame(index, A=[1.0])
    for site in (Site.from_frame(given, points="A"), Site.from_frame(given.reset_index(), points="A", time="index")):
        assert site.points[0].readings.times.dtype == "datetime64[s]"
        assert site.points[0].readings.times.tolist() == [datetime(2024, 5, 1, 8, 30)]


def test_python_dates_and_mixed_zones_are_times_too():
    index = [date(2024, 5, 1), datetime(2024, 5, 2, 9, tzinfo=timezone(timedelta(hours=8))), None]
    site = Site.from_frame(frame(index, A=[1, 2, None]), points="A")
    assert site.points[0].readings.times.tolist() == [datetime(2024, 5, 1), datetime(2024, 5, 2, 9)]


@pytest.mark.parametrize("dtype", ["float64", "Int64", "object"])
def test_rows_are_sorted_and_blanks_and_exact_repeats_dropped(dtype):
    index = pd.to_datetime(["2024-05-03", "2024-05-01", "2024-05-02", "2024-05-03", "2024-05-01", None])
    site = Site.from_frame(frame(index, A=pd.array([3, 1, None, 3, None, None], dtype)), points="A")
    table = site.points[0].readings.to_frame()
    assert table.to_dict("list") == {"time": [datetime(2024, 5, 1), datetime(2024, 5, 3)], "value": [1, 3]}


@pytest.mark.parametrize(
    ("given", "options", "said"),
    [
        (frame(DAYS[[0, 1, 1]]), {}, "Column A has different values at 2024-05-02"),
        (frame(pd.to_datetime(["2024-05-01", "2024-05-02", None])), {}, "Column A has a value in row 2"),
        (frame(A=[1, 2, np.inf]), {}, "Column A has inf in row 2"),
        (frame(A=[1, 2, ">50"]), {}, "Column A has '>50' in row 2"),
        (frame(A=[True, False, True]), {}, "Column A has True in row 0"),
        (frame(A=DAYS), {}, "Column A has Timestamp"),
        (pd.concat([frame(), frame()], axis=1), {}, "several columns named A"),
        (frame(), {"level": "H"}, "no column H"),
        (frame(), {"time": "when"}, "no column when"),
        (frame(), {"units": {"B": "mm"}}, "no column B"),
        (frame(), {"level": "A"}, "Column A is given more than one role"),
        (frame(), {"kind": "bridge"}, "bridge is not one of the choices"),
        (frame(A=[1, 2, 3], level=[4, 5, 6]), {}, "Column level has no role"),
        (frame(A=[1, 2, 3], H=np.nan), {"level": "H"}, "Column H has no readings"),
        (frame(range(3)), {}, "Row 0 of the frame has 0 for its time"),
        (frame(["03/04/2024"] * 3), {}, "has '03/04/2024' for its time"),
    ],
)
def test_what_cannot_be_read_is_refused_by_its_place(given, options, said):
    with pytest.raises(CrestlineError) as raised:
        Site.from_frame(given, points="A", **options)
    assert said in str(raised.value.message)


def test_a_site_from_a_frame_is_checked_and_saved_and_an_empty_point_is_not_normal(tmp_path):
    given = frame(A=[0.0, 10.0, 40.0], B=np.nan)
    site = Site.from_frame(given, points=given.columns, units="mm", kind="pit")
    ProjectFile(tmp_path / "p.crestline").save(Project(site=site))
    site = ProjectFile(tmp_path / "p.crestline").load().site
    table = check(site, Checks(limits={"*": Limits(size=30, unit="mm")})).to_frame().set_index("point")
    assert table.status.to_dict() == {"A": "alarm", "B": "not-assessed"}
    assert table.loc["A", ["time", "value", "change"]].tolist() == [datetime(2024, 5, 3), 40, 30]
    assert table.expected.dtype == float and table.expected.isna().all()


@pytest.mark.parametrize("kind", ["dam", "pit"])
def test_the_frames_hold_what_the_command_line_writes(kind, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(app, "start_log", lambda: tmp_path / "log")
    site = small_site(kind)
    site = replace(site, points=(replace(site.points[0], label="=A,1"),))
    model = "hst" if kind == "dam" else "last-value"
    path = tmp_path / "p.crestline"
    ProjectFile(path).save(Project(site=site))

    def printed(command, *options):
        with pytest.raises(SystemExit):
            app.launch([command, str(path), "--jobs", "1", *options])
        return io.StringIO(capsys.readouterr().out)

    def assert_written(table, file):
        times = list(table.select_dtypes("datetime"))
        written = pd.read_csv(file, parse_dates=times).astype(dict.fromkeys(times, "datetime64[s]"))
        assert set(table.point) == {"=A,1"}
        assert set(written.pop("point")) == {"'=A,1"}
        texts = dict.fromkeys(table.select_dtypes("str").columns.drop("point"), "str")
        written = written.astype(texts | ({"outside": bool} if "outside" in written else {}))
        pd.testing.assert_frame_equal(table.drop(columns="point"), written.fillna(dict.fromkeys(texts, "")))

    printed("run", "--model", model, "--out", str(tmp_path), "--report", "none")
    trained = run(site, Recipe(models=(model,)))
    assert_written(trained.to_frame(), tmp_path / "predictions.csv")
    assert_written(trained.metrics_frame(), tmp_path / "metrics.csv")
    (ahead,) = forecast(site, Scenario(model=model, days=30, loads="typical"))
    assert_written(ahead.to_frame(), printed("forecast", "--model", model, "--days", "30", "--loads", "typical"))
    with speaking("zh"):
        statuses = check(site).to_frame()
    assert_written(statuses, printed("check"))


def test_results_with_no_rows_still_have_their_columns():
    site = pit_of(series([1.0, 2.0]))
    predictions = run(site).to_frame()
    assert predictions.empty
    assert ",".join(predictions) == "point,model,mode,part,time,observed,predicted,lower,upper"
    assert ",".join(forecast(site)[0].to_frame()) == "point,model,time,predicted,lower,upper,outside,level"


def test_a_check_does_not_load_pandas():
    script = """
import sys
from dataclasses import replace
import crestline.cli.app
from crestline import synthetic
from crestline.analysis.checking import check
site = synthetic.dam(0, points=3, years=4, every=14).site
assert check(replace(site, points=site.points[:1])).assessments[0].trace
assert "pandas" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], check=True)
