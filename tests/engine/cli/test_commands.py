"""Each command as a user would type it."""

import csv
import io
import json
import shlex
import subprocess
import sys
from collections import namedtuple
from pathlib import Path

import docx
import numpy as np
import openpyxl
import pytest

from crestline import __version__, synthetic
from crestline.analysis import training
from crestline.cli import app
from crestline.evaluation.results import Mode
from crestline.models.registry import MODEL_NAMES
from crestline.project.store import ProjectFile
from engine.importing.test_markings import FIELDS, odd
from engine.sites import TINY, days_left, shifted, small_site, tiny_recipe, until, write_csv

Done = namedtuple("Done", "code out err")
DAM = synthetic.dam(2, points=3, years=5, every=10).site
SMALL = " ".join(f"--set {k}={','.join(map(str, v)) if isinstance(v, tuple) else v}" for k, v in TINY.items())


def rows(text):
    return list(csv.DictReader(io.StringIO(text)))


def table(path):
    assert Path(path).read_bytes().startswith(b"\xef\xbb\xbf")
    return rows(Path(path).read_text("utf-8-sig"))


@pytest.fixture
def crestline(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(app, "start_log", lambda: tmp_path / "log")
    write_csv(DAM, tmp_path / "dam.csv")
    write_csv(small_site("pit", 2), tmp_path / "pit.csv")

    def call(line, expected=0):
        with pytest.raises(SystemExit) as ended:
            app.launch(shlex.split(line))
        done = Done(ended.value.code, *capsys.readouterr())
        assert done.code == expected, done.err
        return done

    return call


def test_version_and_help(crestline):
    assert crestline("--version").out.strip() == __version__
    for command in (
        "inspect",
        "readings",
        "update",
        "run",
        "forecast",
        "check",
        "alarms",
        "acknowledge",
        "report",
        "self-test",
    ):
        assert command in crestline("--help").out and "--lang" in crestline(f"{command} --help").out


def test_inspect_and_readings(crestline):
    assert "EX-1" in crestline("inspect dam.csv").out
    out = crestline("readings dam.csv --lang zh").out
    assert out.startswith("source,series,role,unit,time,value")
    assert {row["role"] for row in rows(out)} == {"point", "level", "temperature", "rainfall"}
    assert [float(r["value"]) for r in rows(out) if r["series"] == "EX-1"] == DAM.points[0].readings.values.tolist()


def test_run_writes_the_contracts_tables_with_the_same_numbers_as_python(crestline):
    options = f"--train-fraction 0.7 --ahead 2 --seed 3 --preset paper --jobs 1 --report none {SMALL}"
    assert "EX-1: " in crestline(f"run dam.csv --out out --point EX-1 --model all --save a.crestline {options}").out
    predictions, metrics = table("out/predictions.csv"), table("out/metrics.csv")
    assert ",".join(predictions[0]) == "point,model,mode,part,time,observed,predicted,lower,upper"
    assert ",".join(metrics[0]) == "point,model,mode,part,n,mae,rmse,mape,r2,coverage"
    assert {row["model"] for row in metrics} == set(MODEL_NAMES)
    site, raw = ProjectFile("a.crestline").load().site, DAM.points[0].readings
    result = training.run(site, tiny_recipe("paper", train_fraction=0.7, ahead=2, seed=3), ["EX-1"]).results[0]
    n_train = len(raw) * 7 // 10
    for score in (row for row in metrics if row["part"] == "test"):
        mine = [row for row in predictions if all(row[key] == score[key] for key in ("model", "mode", "part"))]
        observed, predicted = (np.array([float(row[key]) for row in mine]) for key in ("observed", "predicted"))
        assert [row["time"] for row in mine] == [time.isoformat() for time in raw.times[n_train:].tolist()]
        assert observed.tolist() == raw.values[n_train:].tolist()
        assert (
            predicted.tolist() == result.models[score["model"]].curves[Mode(score["mode"])].predicted[n_train:].tolist()
        )
        assert float(score["mae"]) == pytest.approx(np.abs(observed - predicted).mean())


def test_a_default_run_scores_auto_and_the_baselines_of_every_point(crestline):
    crestline("run pit.csv --kind pit --out out --report none --save a.crestline")
    expected = {(point, model, "rolling") for point in ("DB-1", "DB-2") for model in ("auto", "last-value")}
    assert {(row["point"], row["model"], row["mode"]) for row in table("out/metrics.csv")} == expected
    crestline("run a.crestline --resume --out again --report xlsx --jobs 1")
    assert table("again/predictions.csv") == table("out/predictions.csv")
    assert Path("again/model-report.xlsx").stat().st_size and len(ProjectFile("a.crestline").load().runs) == 1


def test_the_parent_of_a_run_never_loads_torch(crestline):
    script = "import sys\nfrom crestline.cli import app\napp.start_log = lambda: None\ntry:\n app.launch()\n"
    script += "finally:\n print('torch' in sys.modules, 'PySide6' in sys.modules)"
    line = f"run pit.csv --kind pit --point DB-1 --out out --model ssa-lstm --model mpso-bp --report none {SMALL}"
    done = subprocess.run([sys.executable, "-c", script, *line.split()], capture_output=True, check=True)
    assert done.stdout.split()[-2:] == [b"False", b"False"]
    assert {"ssa-lstm", "mpso-bp"} < {row["model"] for row in table("out/metrics.csv")}


def test_check_tells_a_scheduler_what_it_found(crestline):
    out, err = crestline("check dam.csv", 3)[1:]
    assert {row["status"] for row in rows(out)} == {"normal"} and "2021-12-27" in err and "days old" in err
    assert crestline("check dam.csv --as-of 2021-12-28")[1:] == (out, "")
    assert out.startswith("point,status,") and len(rows(out)) == 3
    write_csv(shifted(DAM, 4.0 * (days_left(DAM) == 0), 1), Path("jump.csv"))
    out, err = crestline("check jump.csv --lang zh", 1)[1:]
    first = rows(out)[0]
    assert (first["finding"], first["since"][:10], first["event"]) == ("spike", "2021-12-27", "E1")
    assert float(first["size"]) == pytest.approx(4, abs=0.5) and "E1 PL-1" in err
    backwards = "check jump.csv --reference-from 2018-06-01 --reference PL-1:until=2018-01-01"
    assert "PL-1 starts on 2018-06-01, but ends on 2018-01-01" in crestline(backwards, 2).err
    assert (first["point"], first["status"]) == ("PL-1", "alarm") and "jumped" in first["reason"]
    crestline("check jump.csv --as-of 2021-11-01 --reference-until 2021-01-01")
    assert {row["status"] for row in rows(crestline("check dam.csv --as-of 2023-01-01", 3).out)} == {"not-assessed"}
    crestline("check pit.csv --kind pit", 3)
    crestline("check pit.csv --kind pit --limit size=90,rate=9 --as-of 2024-05-09")
    assert rows(crestline("check pit.csv --kind pit --limit DB-2:size=1", 1).out)[0]["point"] == "DB-2"


def test_a_project_grows_month_by_month(crestline):
    write_csv(until(DAM, np.datetime64("2021-11-01")), Path("october.csv"))
    crestline("update site.crestline october.csv")
    crestline("check site.crestline", 3)
    reference = ProjectFile("site.crestline").load().checks.reference_until
    assert "added: 0;" not in crestline("update site.crestline dam.csv").out
    assert "added: 0;" in crestline("update site.crestline dam.csv").out
    write_csv(shifted(DAM, 4.0 * (days_left(DAM) == 0)), Path("jump.csv"))
    before = Path("site.crestline").read_bytes()
    assert "changed to" in crestline("update site.crestline jump.csv", 2).out
    assert Path("site.crestline").read_bytes() == before
    crestline("update site.crestline jump.csv --accept-changes")
    crestline("check site.crestline --reference-until 2021-06-01", 1)  # a trial, which is not kept
    crestline("check site.crestline", 1)
    project = ProjectFile("site.crestline").load()
    assert reference and project.checks.reference_until == reference
    assert [alarm.label for alarm in project.episodes] == ["EX-1"] and len(project.site.points) == 3


def test_an_update_says_that_it_skipped_cells(crestline):
    crestline("update site.crestline pit.csv --kind pit")
    Path("more.csv").write_text("date,DB-1,DB-2\n2024-06-01,-10,-17\n2024-06-02,-10.5,broken\n2024-06-03,-11,-18\n")
    assert "Cells skipped: 1" in crestline("update site.crestline more.csv").err


def test_alarms_are_listed_acknowledged_and_closed(crestline):
    def write(values):
        lines = [f"2024-06-{day:02},{value},{day / 10}" for day, value in enumerate(values, 1)]
        Path("wall.csv").write_text("\n".join(["date,A (mm),B (mm)", *lines]))

    values = [20 + day / 10 for day in range(30)]
    write(values[:8])
    crestline("check wall.csv --kind pit --limit size=3cm --as-of 2024-06-08 --save site.crestline")
    write([*values[:8], 35, 36, *values[10:]])
    out = crestline("update site.crestline wall.csv").out
    assert "22.9 on 2024-06-30" in out and "Queried, but taken: A, 2024-06-09, 35." in out
    assert "2024-06-09 is not acknowledged" in crestline("check site.crestline", 1).out
    (row,) = rows(crestline("alarms site.crestline").out)
    assert (row["point"], row["peak"], row["end"], row["handling"]) == ("A", "36.0", "2024-06-10T00:00:00", "open")
    crestline("report site.crestline --out a.xlsx --jobs 1")
    crestline("report site.crestline --type model --out b.xlsx --jobs 1")
    summaries = [str(list(openpyxl.load_workbook(name).active.values)) for name in ("a.xlsx", "b.xlsx")]
    assert "1 in alarm" in summaries[0] and "Points in alarm: 1 (A)" in summaries[1]
    crestline("acknowledge site.crestline --point B --name Li --note inspected", 2)
    crestline("acknowledge site.crestline --point A --name Li --note inspected")
    crestline("check site.crestline --as-of 2024-06-30")
    crestline("acknowledge site.crestline --all --close --name Wu --note repaired")
    assert [(r["handling"], r["name"]) for r in rows(crestline("alarms site.crestline").out)] == [("closed", "Wu")]


def test_an_update_stops_for_a_question_and_takes_its_answer(crestline):
    Path("a.csv").write_text("date,A (mm),次数\n2024-06-01,20,3\n2024-06-02,21,4\n", "utf-8")
    Path("b.csv").write_text("date,A (m)\n2024-06-03,0.045\n")
    assert "Not checked: 次数." in crestline("check a.csv --kind pit --limit size=30 --save site.crestline", 3).err
    assert "in mm in the project but in m in" in crestline("update site.crestline b.csv", 2).err
    crestline("update site.crestline b.csv --append all")
    assert rows(crestline("check site.crestline", 1).out)[0]["value"] == "45.0"


def test_forecast(crestline):
    done = crestline("forecast dam.csv --point EX-1 --days 30 --level 2022-01-20=170 --jobs 1")
    found = rows(done.out)
    assert len(found) == 30 and found[-1]["outside"] == "1" and "level scenario" in done.err
    assert all(float(row["lower"]) < float(row["predicted"]) < float(row["upper"]) for row in found)


def test_values(crestline):
    raw = DAM.points[0].readings
    in_2018 = raw.values[raw.times.astype("datetime64[Y]") == np.datetime64("2018")]
    year = rows(crestline("values dam.csv --point EX-1").out)[1]
    period = rows(crestline("values dam.csv --point EX-1 --start 2018-01-01 --end 2018-12-31").out)[0]
    assert (year["period"], float(year["maximum"]), int(year["n"])) == ("2018", in_2018.max(), len(in_2018))
    assert period == year | {"period": "period"}


def test_report(crestline):
    from docx import Document

    crestline("report pit.csv --kind pit --type daily --limit size=1 --set author=Li --out to/day.docx --jobs 1")
    cells = [cell.text for grid in Document("to/day.docx").tables for row in grid.rows for cell in row.cells]
    assert "DB-2" in cells and any("Alarm" in cell for cell in cells)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("inspect missing.xlsx", "missing.xlsx"),
        ("readings broken.xlsx", "broken.xlsx"),
        ("check broken.crestline", "damaged"),
        ("check broken.crestline dam.csv", "one project"),
        ("run pit.csv --out out", "--kind"),
        ("run pit.csv --kind dam --out out", "reservoir level"),
        ("run pit.csv --kind pit --model hst --out out", "reservoir level"),
        ("run dam.csv --point EX-9 --out out", "EX-9"),
        ("run dam.csv --model magic --out out", "magic"),
        ("run dam.csv --train-fraction 1.5 --out out", "at most 0.95"),
        ("run dam.csv --train-fraction nan --out out", "train_fraction"),
        ("run dam.csv --ahead 0 --out out", "at least 1"),
        ("run dam.csv --set ranges.rate=0.1,0.01 --out out", "lower end"),
        ("run dam.csv --set cleaning --out out", "NAME=VALUE"),
        ("run dam.csv --set no.such=1 --out out", "no.such"),
        ("run dam.csv --report odt --out out", "odt"),
        ("run dam.csv --figures gif --out out", "gif"),
        ("run dam.csv --out dam.csv", "dam.csv"),
        ("run dam.csv --resume --out out", "--resume"),
        ("run dam.csv --save dam.csv --out out", "--save"),
        ("check dam.csv --as-of yesterday", "yesterday"),
        ("check dam.csv --limit size=-1", "above 0"),
        ("check dam.csv --limit Nowhere:size=1", "Nowhere"),
        ("check dam.csv --limit size=3cm,rate=2kN", "kN cannot be converted to cm"),
        ("check dam.csv --limit rate=2mm/h", "per day"),
        ("forecast dam.csv --level soon=high", "soon"),
        ("forecast dam.csv --days 0", "at least 1"),
        ("values dam.csv --start 2020-01-01", "--end"),
        ("values dam.csv --start 2020-01-01 --end 2019-01-01", "ends before"),
        ("report dam.csv --out report.txt --jobs 1", "report.txt"),
        ("update dam.csv pit.csv", "project first"),
    ],
)
def test_bad_input_exits_with_2_and_names_the_cause(crestline, line, words):
    for name in ("broken.xlsx", "broken.crestline"):
        Path(name).write_bytes(b"PK\x03\x04" + bytes(range(256)))
    done = crestline(line, 2)
    assert words in done.err and "Traceback" not in done.err
    assert not Path("out/metrics.csv").exists() or words == "reservoir level"  # refused before any training


def test_a_mapping_file_marks_a_sheet_and_stays_with_the_project(crestline):
    def month(name, weeks):
        Path(name).write_text("".join(",".join(map(str, row)) + "\n" for row in odd(weeks)))

    month("january.csv", 4)
    month("february.csv", 6)
    Path("marks.json").write_text(json.dumps({"markings": [FIELDS]}))
    assert "No readings were found" in crestline("readings january.csv", 2).err
    assert len(rows(crestline("readings january.csv --mapping marks.json").out)) == 16
    crestline("update slope.crestline january.csv --mapping marks.json --kind pit")
    assert "Readings added: 8" in crestline("update slope.crestline february.csv --encoding utf-8").out


def test_the_register_derived_points_regression_and_scenarios(crestline):
    crestline("update a.crestline dam.csv")
    first, second = DAM.points[:2]
    crestline(f"derive a.crestline Gap --formula '[{first.label}] - [{second.label}]'")
    assert "no such series" in crestline("derive a.crestline Bad --formula [Nope]", 2).err
    time = str(first.readings.times[-1]).replace("T", " ")
    crestline(f"correct a.crestline {first.label} --time '{time}' --value 7 --reason typo")
    gap = ProjectFile(Path("a.crestline")).load().site.point("Gap")
    assert gap.readings.values[-1] == pytest.approx(7 - second.readings.values[-1], abs=1e-3)
    listed = rows(crestline("register a.crestline --set *:unit=mm --set Gap:size=40").out)
    assert (listed[-1]["name"], listed[-1]["unit"], float(listed[-1]["size"])) == ("Gap", "mm", 40)
    fitted = rows(crestline(f"regress a.crestline {second.label} --factors level,season").out)
    assert sum(float(row["value"]) for row in fitted if row["kind"] == "share") == pytest.approx(1, abs=1e-4)
    assert "no scenario Flood" in crestline("forecast a.crestline --scenario Flood", 2).err
    flood = f"--point Gap --model hst --days 30 --level {first.readings.times[-1].item().year + 1}-06-01=160"
    kept = crestline(f"forecast a.crestline --scenario Flood {flood}").out
    crestline("forecast a.crestline --scenario Flood --point Gap --out flood.xlsx")
    assert "Forecast peaks" in openpyxl.load_workbook("flood.xlsx").sheetnames
    assert crestline("forecast a.crestline --scenario Flood --point Gap").out == kept
    assert "typed" not in crestline("forecast a.crestline --point Gap --model hst").err


def test_a_derived_point_follows_an_update_that_brings_a_column_of_its_name(crestline):
    Path("a.csv").write_text("date,A,B\n2024-05-01,1,0\n2024-05-02,2,1\n2024-05-03,3,1")
    Path("b.csv").write_text("date,A,B,Gap\n2024-05-03,3,1,7\n2024-05-04,3.5,1,8\n2024-05-05,4,1.5,9")
    crestline("update a.crestline a.csv --kind pit")
    crestline("derive a.crestline Gap --formula [A]-[B]")
    crestline("update a.crestline b.csv")
    site = ProjectFile(Path("a.crestline")).load().site
    derived, measured = site.points[2:]
    assert (derived.readings.values.tolist(), measured.readings.values.tolist()) == ([1, 1, 2, 2.5, 2.5], [7, 8, 9])
    assert len(site.series) == len({point.label for point in site.points}) == 4


def test_a_report_is_issued_listed_verified_and_made_again(crestline):
    crestline("update a.crestline dam.csv")
    crestline("diary a.crestline --add 'No new cracks' --topic inspection --when 2018-06-01")
    assert "{{table:events}}" in crestline("template").out
    crestline("template own.docx")
    report = "report a.crestline --type yearly --start 2018-01-01 --set sections=signatures --jobs 1"
    made = crestline(f"{report} --template own.docx --set 'remarks=limit was x=3' --issue --out 'out/{{name}}.docx'")
    assert Path(made.out.strip()) == Path("out/dam Yearly report 2018 001.docx")
    crestline(f"{report} --issue --out second.xlsx")
    assert [row["number"] for row in rows(crestline("issued a.crestline").out)] == ["001", "002"]
    assert rows(crestline("issued a.crestline --verify second.xlsx").out)[0]["number"] == "002"
    assert "was not issued" in crestline("issued a.crestline --verify own.docx", 2).err
    crestline("issued a.crestline --number 001 --out again.docx --jobs 1")
    assert {"limit was x=3", "Report number: 001"} <= {line.text for line in docx.Document("again.docx").paragraphs}
    assert "Only a project" in crestline("report dam.csv --issue --out x.pdf --jobs 1", 2).err


def test_one_command_takes_a_pits_round_to_its_report(crestline):
    Path("a.csv").write_text("date,A (mm)\n2024-06-01,20\n2024-06-02,21\n")
    Path("b.csv").write_text("date,A (mm)\n2024-06-03,31\n")
    crestline("check a.csv --kind pit --limit size=30 --save site.crestline", 3)
    assert rows(crestline("stage site.crestline --when 2024-06-02 --depth 6").out)[0]["depth"] == "6.0"
    crestline("daily site.crestline b.csv --out daily.xlsx --notice notice.xlsx --weather Rain", 1)
    assert Path("daily.xlsx").exists() and Path("notice.xlsx").exists()
    assert "no new reading" in crestline("daily site.crestline b.csv --out again.xlsx", 2).err


@pytest.mark.parametrize(
    ("line", "code"),
    [
        ("readings a.csv", 0),
        ("values a.csv", 0),
        ("check a.csv --kind pit", 3),
        ("forecast a.csv --kind pit --jobs 1", 0),
    ],
)
def test_out_gives_excel_what_would_be_printed(crestline, line, code):
    Path("a.csv").write_text("date,=沉降 (mm)\n" + "".join(f"2024-06-0{k},{k / 2}\n" for k in range(1, 9)), "utf-8")
    printed = crestline(line, code).out
    assert crestline(f"{line} --out b.csv", code).out == ""
    assert Path("b.csv").read_bytes() == printed.replace("\n", "\r\n").encode("utf-8-sig")
    crestline(f"{line} --out b.xlsx", code)
    cells = [cell for sheet in openpyxl.load_workbook("b.xlsx") for row in sheet for cell in row]
    assert {cell.data_type for cell in cells if cell.value == "=沉降"} == {"s"}
    assert ".csv, .xlsx" in crestline(f"{line} --out b.txt", 2).err


def test_old_runs_are_removed_and_their_space_comes_back(crestline):
    crestline("update site.crestline dam.csv")
    sizes = []
    for fraction in (0.6, 0.7, 0.8):
        crestline(f"run site.crestline --out out --model hst --train-fraction {fraction} --report none --jobs 1")
        sizes.append(Path("site.crestline").stat().st_size)
    *_, latest = rows(crestline("runs site.crestline").out)
    assert rows(crestline("runs site.crestline --keep 1").out) == [latest]
    assert Path("site.crestline").stat().st_size < sizes[1] < sizes[2]
