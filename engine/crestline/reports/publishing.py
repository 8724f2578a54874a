"""The steps of making a report. Each runs on a worker, and loads only the libraries that it needs."""

from collections.abc import Sequence
from pathlib import Path

from crestline.i18n import Language, speaking
from crestline.monitoring.results import Forecast
from crestline.presentation.chart import Chart
from crestline.presentation.scope import Scope
from crestline.reports.document import Document, Images, PagePreview
from crestline.settings.checks import Checks
from crestline.site import Site


def compose(scope: Scope, language: Language) -> Document:
    from crestline.reports.daily_sheet import daily_sheet
    from crestline.reports.model_report import model_report
    from crestline.reports.periodic_report import periodic_report

    kinds = {"model": model_report, "periodic": periodic_report, "daily": daily_sheet}
    with speaking(language):
        return kinds[scope.options.kind](scope)


def draw(chart: Chart, paths: Sequence[Path], dpi: int, titled: bool = False) -> None:
    from crestline.reports import drawing

    drawing.draw(chart, paths, dpi, titled)


def write(document: Document, images: Images, path: Path, language: Language) -> None:
    with speaking(language):
        match path.suffix:
            case ".docx":
                from crestline.reports.writers.word import write
            case ".pdf":
                from crestline.reports.writers.pdf import write
            case ".pptx":
                from crestline.reports.writers.slides import write
            case _:
                from crestline.reports.writers.excel import write
        write(document, images, path)


def write_workbook(scope: Scope, path: Path, language: Language) -> None:
    write(compose(scope, language), {}, path, language)


def write_forecasts(site: Site, checks: Checks, forecasts: Sequence[Forecast], path: Path, language: Language) -> None:
    from crestline.reports.forecast_book import forecast_book

    with speaking(language):
        write(forecast_book(site, checks, forecasts), {}, path, language)


def show(document: Document, images: Images, language: Language) -> PagePreview:
    from crestline.reports.writers.html import preview

    with speaking(language):
        return preview(document, images)
