"""The steps of making a report. Each runs on a worker, and loads only the libraries that it needs."""

from collections.abc import Sequence
from pathlib import Path

from crestline.i18n import Language, speaking
from crestline.monitoring.results import Forecast
from crestline.presentation.chart import Chart
from crestline.presentation.scope import Scope
from crestline.reports.document import Document, Images, Template
from crestline.reports.editing import edited
from crestline.settings.checks import Checks
from crestline.site import Site


def compose(scope: Scope, language: Language) -> Document:
    """As the results give it, without the engineer's edits."""
    from crestline.reports.alarm_notice import alarm_notice
    from crestline.reports.daily_sheet import daily_sheet
    from crestline.reports.model_report import model_report
    from crestline.reports.monthly_report import monthly_report
    from crestline.reports.periodic_report import periodic_report
    from crestline.reports.pit_daily import pit_daily
    from crestline.reports.pit_weekly import pit_weekly
    from crestline.reports.yearly_report import yearly_report

    kinds = {
        "model": model_report,
        "periodic": periodic_report,
        "yearly": yearly_report,
        "monthly": monthly_report,
        "daily": daily_sheet if scope.specification.has_reference else pit_daily,
        "weekly": pit_weekly,
        "notice": alarm_notice,
    }
    with speaking(language):
        return kinds[scope.options.kind](scope)


def finished(scope: Scope, language: Language) -> Document:
    with speaking(language):
        return edited(compose(scope, language), scope.options)


def load_drawing() -> None:
    from crestline.reports import drawing  # noqa: F401


def draw(chart: Chart, paths: Sequence[Path], dpi: int, titled: bool = False) -> None:
    from crestline.reports import drawing

    drawing.draw(chart, paths, dpi, titled)


def write(
    document: Document, images: Images, path: Path, language: Language, templates: Sequence[Template] = ()
) -> None:
    template = next((template for template in templates if template.suffix == path.suffix), None)
    with speaking(language):
        if template and path.suffix == ".xlsx":
            from crestline.reports.writers import excel_template

            excel_template.write(document, path, template)
            return
        if template:
            from crestline.reports.writers import word_template

            word_template.write(document, images, path, template)
            return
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
    write(finished(scope, language), {}, path, language)


def write_forecasts(site: Site, checks: Checks, forecasts: Sequence[Forecast], path: Path, language: Language) -> None:
    from crestline.reports.forecast_book import forecast_book

    with speaking(language):
        write(forecast_book(site, checks, forecasts), {}, path, language)
