"""Writes format-N.crestline, a synthetic project that holds every stored type. Run it once for each new format."""

from dataclasses import replace
from datetime import date, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

import docx
import numpy as np

from crestline import synthetic
from crestline.analysis import checking, forecasting, keeping, publishing, reporting, training
from crestline.monitoring.results import Estimates, Reach, Speeds
from crestline.project import edits, rounds
from crestline.project.contents import Project
from crestline.project.register import Entry, entered
from crestline.project.schema import FORMAT
from crestline.project.store import ProjectFile
from crestline.settings.checks import Checks, Limits, Reference, Scenario
from crestline.settings.recipe import Recipe
from crestline.settings.report import Edit, Facts, ReportOptions
from crestline.site import Stage


def whole_project():
    site = synthetic.dam(points=3, years=3, every=21).site
    point, level = site.points[0].readings, site.loads[0].readings
    readings = dict(zip(point.times.tolist(), point.values, strict=True))
    rows = [f"{t:%Y-%m-%d},{h},{readings.get(t, '')}" for t, h in zip(level.times.tolist(), level.values, strict=True)]
    rows = [row for k, row in enumerate(rows) if k % 7 == 0 or not row.endswith(",")]
    rows[max(k for k, row in enumerate(rows) if not row.endswith(","))] += "(暴雨后)"
    with TemporaryDirectory() as folder:
        path = Path(folder, "synthetic.csv")
        path.write_text("\n".join(["date,level,测点1", rows[0] + "#N/A", rows[2], rows[1], *rows[3:]]), "utf-8")
        Path(folder, "scratch.csv").write_text("x,y\n1.5,7\n0.5,9\n2.5,8", "utf-8")
        project, _ = keeping.open_project([path, Path(folder, "scratch.csv")])
    key, times = project.site.points[0].id, point.times.tolist()
    site = edits.exclude(edits.set_start(project.site, date(2017, 1, 1)), key, times[3], times[4], "fog")
    site = edits.confirm_movement(edits.record_reset(site, key, times[20], 0.25, "new wire"), key, times[9])
    site = rounds.enter(site, datetime(2020, 1, 5), {key: 40.0})
    site = edits.note_in_diary(edits.correct(site, key, times[6], 1.25, "typo"), date(2018, 5, 1), "earthquake", [key])
    site = edits.place(edits.set_drawing(site, np.frombuffer(b"a picture", np.uint8)), key, 0.25, 0.75)
    site = edits.derive(site, "Twice", "2 * [测点1]")
    site = entered(Project(site=site), [Entry("Twice", "state", "blocked"), Entry("Twice", "since", "2020-01-01")]).site
    site = edits.add_stage(site, Stage(date(2019, 3, 1), 4.5, "first strut"))
    recipe = Recipe().changed({"models": "auto,mpso-bp", "bp.layers": "2", "bp.epochs": 3, "swarm.iterations": 2})
    checks = Checks(limits={"*": Limits(size=50)}, references={"测点1": Reference(start=date(2017, 1, 1))})
    overview = checking.check(site, checks)
    # Figures that a dam's only point seldom or never has.
    rare = {
        "reach": Reach(date(2020, 2, 1), None),
        "missed": Estimates(point.times[-2:], point.values[-2:], point.values[-2:] / 10),
        "speeds": Speeds(point.times[-2:], point.values[-2:]),
    }
    overview = replace(overview, assessments=(replace(overview.assessments[0], **rare), *overview.assessments[1:]))
    scenario = Scenario(name="Flood", model="hst", days=5, loads="levels", levels=((date(2020, 1, 9), 140),))
    forecasts = forecasting.forecast(site, scenario)
    project = replace(project, site=site, recipe=recipe, checks=checks, scenario=scenario)
    project = project.with_forecasts(scenario, forecasts)
    project = project.with_run(training.run(site, recipe)).with_overview(overview)
    project = project.acknowledged(project.episodes, "Duty engineer", "wire freed")
    edit = Edit(edition="yearly", key="Summary//1", generated="as made", text="as meant")
    project = replace(project, report=ReportOptions(kind="yearly", facts=Facts(height=45), edits=(edit,)))
    pit = synthetic.pit(days=20, boreholes=1).site
    pit = replace(pit, points=tuple(point for point in pit.points if point.depth))
    daily = publishing.completed(Project(site=pit, report=ReportOptions(kind="daily")))
    with TemporaryDirectory() as folder:
        docx.Document().save(template := Path(folder, "station.docx"))
        project = project.with_template("yearly", reporting.read_template(template))
        issues = (publishing.issue(one, [Path(folder, "report.xlsx")]) for one in (project, daily))
        return replace(project, issues=tuple(issues))


if __name__ == "__main__":
    ProjectFile(Path(__file__).with_name(f"format-{FORMAT}.crestline")).save(whole_project())
