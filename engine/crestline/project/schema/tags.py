"""The tag under which each type is stored. A class may be renamed or moved; its tag stays."""

from typing import Any

from crestline import site
from crestline.evaluation import results as evaluation
from crestline.importing import result as importing
from crestline.importing.grid import Grid
from crestline.jobs import Search
from crestline.monitoring import results as monitoring
from crestline.presentation import chart
from crestline.presentation.table import Column, Table
from crestline.project.contents import Project
from crestline.project.issuing import Issue
from crestline.reports import document
from crestline.settings.checks import Checks, Limits, Scenario
from crestline.settings.mapping import Mapping
from crestline.settings.recipe import Recipe
from crestline.settings.regression import Regression
from crestline.settings.report import ReportOptions
from crestline.statistics.metrics import Metrics
from crestline.units import Amount

# Each of these is stored as a piece of its own, so that a save writes only what has changed.
PIECES: dict[str, Any] = {
    "project": Project,
    "site": site.Site,
    "point": site.Point,
    "load": site.Load,
    "drawing": site.Drawing,
    "sheet": importing.SheetView,
    "run": evaluation.Run,
    "point-result": evaluation.PointResult,
    "overview": monitoring.Overview,
    "forecast": monitoring.Forecast,
    "frozen-model": monitoring.FrozenModel,
    "assessment": monitoring.Assessment,
    "issue": Issue,
    "template": document.Template,
}
TYPES: dict[str, Any] = PIECES | {
    "amount": Amount,
    # The site.
    "site-kind": site.Kind,
    "role": site.Role,
    "quantity": site.Quantity,
    "readings": site.Readings,
    "source": site.Source,
    "origins": site.Origins,
    "remark": site.Remark,
    "unread": site.Unread,
    "unread-columns": site.UnreadColumns,
    "exclusion": site.Exclusion,
    "reset": site.Reset,
    "correction": site.Correction,
    "diary-entry": site.DiaryEntry,
    "stage": site.Stage,
    "topic": site.Topic,
    "formula": site.Formula,
    "service": site.Service,
    "service-change": site.ServiceChange,
    "log-entry": site.LogEntry,
    # The files as read.
    "grid": Grid,
    "cells": importing.Cells,
    "skipped": importing.Skipped,
    "notice": importing.Notice,
    # Runs.
    "mode": evaluation.Mode,
    "curve": evaluation.Curve,
    "model-result": evaluation.ModelResult,
    "estimate": evaluation.Estimate,
    "drift": evaluation.Drift,
    "equation": evaluation.Equation,
    "explanation": evaluation.Explanation,
    "search": Search,
    "metrics": Metrics,
    # Checks.
    "status": monitoring.Status,
    "finding": monitoring.Finding,
    "finding-kind": monitoring.FindingKind,
    "event": monitoring.Event,
    "cause": monitoring.Cause,
    "estimates": monitoring.Estimates,
    "speeds": monitoring.Speeds,
    "neighbourhood": monitoring.Neighbourhood,
    "check-trace": monitoring.Expectation,
    "reach": monitoring.Reach,
    "point-limits": monitoring.PointLimits,
    "episode": monitoring.Episode,
    "rule": monitoring.Rule,
    "handling": monitoring.Handling,
    "signature": monitoring.Signature,
    # Settings.
    "mapping": Mapping,
    "recipe": Recipe,
    "checks": Checks,
    "limits": Limits,
    "scenario": Scenario,
    "regression": Regression,
    "report-options": ReportOptions,
    # An issued report.
    "document": document.Document,
    "edition": document.Edition,
    "letterhead": document.Letterhead,
    "heading": document.Heading,
    "text": document.Text,
    "figure": document.Figure,
    "beside": document.Beside,
    "tiles": document.Tiles,
    "slide": document.Slide,
    "worksheet": document.Worksheet,
    "reading-rows": document.ReadingRows,
    "table": Table,
    "column": Column,
    "chart": chart.Chart,
    "plot": chart.Plot,
    "trace": chart.Trace,
    "guide-line": chart.GuideLine,
    "label": chart.Label,
    "mark": chart.Mark,
}
TAGS: dict[type, str] = {kind: tag for tag, kind in TYPES.items()}
