"""A scenario's forecasts as a workbook of their own."""

from collections.abc import Sequence
from datetime import date

from crestline import __version__
from crestline.i18n import moment, tr
from crestline.monitoring.results import Forecast
from crestline.presentation.forecasts import forecast_charts, forecast_table, peak_table
from crestline.presentation.formats import Cell, sentences
from crestline.presentation.table import facts
from crestline.reports.document import Document, Letterhead, Worksheet
from crestline.reports.writers.excel_charts import MOST_CHARTS
from crestline.settings.checks import Checks
from crestline.site import Site


def forecast_book(site: Site, checks: Checks, forecasts: Sequence[Forecast]) -> Document:
    scenario = next((forecast.scenario for forecast in forecasts), None)
    title = tr("{name}: {value}", name=site.name, value=tr("Forecast"))
    issued = tr("{name}: {value}", name=tr("Issued"), value=moment(date.today()))
    document = Document(Letterhead(title, scenario.name if scenario else "", issued, "", "", b""))
    assumptions = dict.fromkeys(str(forecast.assumption) for forecast in forecasts if len(forecast.times))
    levels = [(moment(day), level) for day, level in scenario.levels] if scenario and scenario.loads == "levels" else []
    summary: list[tuple[str, Cell]] = [
        (tr("Assumption"), sentences(assumptions)),
        *levels,
        (tr("Version"), f"Crestline {__version__}"),
    ]
    document.worksheets.append(Worksheet(tr("Summary"), titles=(), rows=facts("", summary).rows))
    document.worksheet(peak_table(site, checks, forecasts).compact())
    document.worksheet(forecast_table(forecasts).compact())
    for forecast in forecasts[:MOST_CHARTS]:
        document.worksheet_charts += forecast_charts(site, checks, forecast)
    return document
