"""The import review: each sheet as saved and what became of it, with the means to say how it is laid out."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QDialogButtonBox, QPushButton, QTabWidget, QWidget

from crestline.analysis.opening import preview_files
from crestline.errors import CrestlineError
from crestline.i18n import tr
from crestline.importing.layout.fitting import name_of
from crestline.importing.layout.pointing import with_sheet_marked
from crestline.importing.preview import Preview
from crestline.importing.result import Ambiguous, Imported
from crestline.jobs import Job
from crestline.presentation import palette
from crestline.presentation.chart import Chart, Plot, Trace
from crestline.project.register import Entry
from crestline.settings.mapping import Mapping
from crestline.settings.mapping_file import load_mapping, save_mapping
from crestline.settings.marking import Marking
from crestline.site import Source
from crestline_gui.dialogs import paths
from crestline_gui.dialogs.base import Dialog
from crestline_gui.panels.browser import SheetBrowser
from crestline_gui.panels.series import Listed, series_table
from crestline_gui.plots.view import ChartView
from crestline_gui.state import State
from crestline_gui.widgets.basics import Banner, button, column, holding, row, scrolling, split
from crestline_gui.widgets.doubts import Doubts, doubts_of
from crestline_gui.widgets.form import Form, fields_of
from crestline_gui.widgets.marking import MarkingEditor
from crestline_gui.widgets.sheet import colour_key
from crestline_gui.widgets.table import NO_TABLE

READING_OPTIONS = fields_of(Mapping(), but=["roles", "units", "markings", "words"])
SHARE_OF_SCREEN = 0.92
LARGEST = QSize(1500, 920)

Offer = tuple[str, Callable[[Imported, Mapping], object]]  # a button's text, and what it does with the readings


@dataclass(frozen=True, eq=False)
class _Shown:
    preview: Preview
    doubts: Doubts
    series: Listed


def _prepared(files: Sequence[Path], mapping: Mapping, earlier: Preview | None, job: Job) -> _Shown:
    preview = preview_files(files, mapping, earlier, job)
    if preview.imported is None:
        return _Shown(preview, Doubts([], NO_TABLE), Listed([], NO_TABLE))
    return _Shown(preview, doubts_of(preview.imported), series_table(preview.imported.site))


def review(
    parent: QWidget,
    state: State,
    files: Sequence[Path],
    mapping: Mapping,
    offers: Sequence[Offer],
    refusal: CrestlineError | None = None,
) -> None:
    """`refusal` is what led here. It may have come after the reading, from the comparison with a project."""

    def done(shown: _Shown) -> None:
        dialog = ReviewDialog(parent, state, files, shown, offers)
        if refusal and shown.preview.refusal is None:
            dialog.problem.say(refusal.message)

    state.tasks.start(partial(_prepared, files, mapping, None), done)


class ReviewDialog(Dialog):
    def __init__(
        self, parent: QWidget, state: State, files: Sequence[Path], shown: _Shown, offers: Sequence[Offer]
    ) -> None:
        super().__init__(parent, tr("Review the import"))
        self.state = state
        self.files = files
        self.shown = shown
        self.mapping = shown.preview.mapping  # the preview's lags behind it while the files are read again
        self.browser = SheetBrowser(self, for_marking=True)
        self.series = self.browser.series
        self.refusal = Banner()
        self.answer_row = row(None)
        self.answers = holding(self.answer_row)
        self.marking = MarkingEditor(self.browser.cells)
        self.options = Form(self.mapping, READING_OPTIONS)
        self.chart = ChartView()
        self.lists = QTabWidget(documentMode=True)
        self._connect()
        self.accepting = [self.offer(text, partial(self._use, act)) for text, act in offers]
        for text, act in ((tr("Load markings…"), self._load), (tr("Save markings…"), self._save)):
            self.buttons.addButton(button(text, act), QDialogButtonBox.ButtonRole.ResetRole)
        layout_text = self.browser.layout_text
        top = row(tr("Sheet"), self.browser.sheets, layout_text, colour_key(), grow=layout_text)
        body = self._body()
        room = self.screen().availableSize() * SHARE_OF_SCREEN
        self.resize(room.boundedTo(LARGEST))
        self.present(top, self.refusal, self.answers, body, grow=body)
        self._show(shown)
        self.lists.setCurrentWidget(self.browser.doubts if shown.doubts.entries else self.series)
        self._reveal_refused()

    def _connect(self) -> None:
        self.marking.edited.connect(self._mark)
        self.options.edited.connect(self._read_with)
        self.browser.sheet_shown.connect(self._show_markings)
        self.browser.series_clicked.connect(self._plot)
        self.series.chosen.connect(self._plot)
        self.series.edited.connect(self._correct)
        self.finished.connect(self._stop_reading)

    def _stop_reading(self) -> None:
        if self.is_reading:
            self.state.tasks.abandon()

    def _body(self) -> QWidget:
        self.lists.addTab(self.browser.doubts, "")
        self.lists.addTab(self.series, "")
        side = QTabWidget(documentMode=True)
        side.addTab(scrolling(self.marking), tr("Layout"))
        side.addTab(scrolling(holding(column(self.options, None), margin=8)), tr("Reading options"))
        self.chart.readout.setMaximumHeight(0)
        left = split(self.browser.cells, self.lists, share=0.66)
        right = split(side, self.chart, share=0.66)
        return split(left, right, share=0.68, across=True)

    @property
    def is_reading(self) -> bool:
        return self.mapping is not self.shown.preview.mapping

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter ends the typing in a field, and must not also accept the import."""
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)

    def _read_with(self, mapping: Mapping) -> None:
        def failed(error: Exception) -> None:
            self._show(self.shown)
            self.state.failed.emit(error)

        self.mapping = mapping
        self.options.settings = mapping
        for accepting in self.accepting:
            accepting.setEnabled(False)
        self.state.tasks.start(partial(_prepared, self.files, mapping, self.shown.preview), self._show, failed)

    def _mark(self, markings: Sequence[Marking]) -> None:
        sheet = self.browser.sheet
        self._read_with(with_sheet_marked(self.mapping, sheet.source, sheet.grid, markings))

    def _correct(self, entries: list[Entry]) -> None:
        try:
            roles = {entry.series_id: entry.value for entry in entries if entry.key == "role"}
        except CrestlineError as error:
            self.problem.say(error.message)
            return
        units = {entry.series_id: entry.value for entry in entries if entry.key == "unit"}
        self._read_with(self.mapping.extended({"roles": roles, "units": units}))

    def _show(self, shown: _Shown) -> None:
        self.shown = shown
        preview = shown.preview
        self.mapping = preview.mapping
        self.options.show_settings(self.mapping)
        self.problem.say()
        self.refusal.say(preview.refusal and preview.refusal.message)
        self._offer_answers(preview.refusal)
        on_show = self.browser.sheets.value
        self.browser.show_sheets(preview.sheets, preview.uses, preferred=on_show.source if on_show else None)
        self.browser.show_doubts(shown.doubts)
        chosen = self.series.current
        self.series.show_series(shown.series)
        count = len(shown.series.series)
        self.lists.setTabText(0, tr("Doubts ({count})", count=len(shown.doubts.entries)))
        self.lists.setTabText(1, tr("Series ({count})", count=count))
        if chosen is None:
            chosen = self._first_on_sheet()
        self._plot(min(chosen, count - 1))
        for accepting in self.accepting:
            accepting.setEnabled(preview.imported is not None)

    def _first_on_sheet(self) -> int:
        for place, series in enumerate(self.series.series):
            if series.origins and self.browser.sheet.source in series.origins.sources:
                return place
        return 0

    def _offer_answers(self, refusal: CrestlineError | None) -> None:
        for old in self.answers.findChildren(QPushButton):
            old.hide()
            old.deleteLater()
        self.answers.setVisible(isinstance(refusal, Ambiguous))
        if isinstance(refusal, Ambiguous):
            for at, (value, text) in enumerate(refusal.choices):
                answered = self.mapping.changed({refusal.setting: value})
                self.answer_row.insertWidget(at, button(str(text), partial(self._read_with, answered)))

    def _show_markings(self) -> None:
        preview = self.shown.preview
        source = self.browser.sheet.source
        own = [marking for marking in preview.mapping.markings if marking.sheet == name_of(source)]
        self.marking.show_markings(preview.markings.get(source) or own, is_marked=bool(own))

    def _reveal_refused(self) -> None:
        if refusal := self.shown.preview.refusal:
            place = dict(refusal.message.values).get("place")
            if isinstance(place, Source):
                self.browser.reveal(place)

    def _plot(self, place: int) -> None:
        if place < 0:
            self.chart.show_chart([], tr("No series has been read yet."))
            return
        self.series.go_to(place)
        series = self.series.series[place]
        trace = Trace(series.label, series.readings.times, series.readings.values, palette.BLUE, "readings")
        self.chart.show_chart([Chart("", [Plot(series.unit, [trace])])])

    def _use(self, act: Callable[[Imported, Mapping], object]) -> object:
        imported = self.shown.preview.imported
        if self.is_reading or imported is None:
            return False
        return act(imported, self.mapping)

    def _load(self) -> None:
        try:
            if path := paths.file_to_open(self, tr("Markings"), [".json"]):
                self._read_with(self.mapping.extended(load_mapping(path).model_dump(exclude_defaults=True)))
        except CrestlineError as error:
            self.problem.say(error.message)

    def _save(self) -> None:
        try:
            if path := paths.to_save(self, self.shown.preview.loaded.saved.name, ".json", tr("Markings")):
                save_mapping(self.mapping, path)
        except CrestlineError as error:
            self.problem.say(error.message)
