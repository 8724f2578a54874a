"""The structure with its statuses and events, over what was found of the one that is chosen."""

from PySide6.QtCore import QSignalBlocker, Qt, QTimer
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QMenu, QPushButton, QSlider

from crestline.analysis.reporting import read_drawing
from crestline.i18n import tr
from crestline.monitoring.results import Event, Overview
from crestline.presentation.site_layout import Layout, layout_of
from crestline.presentation.site_picture import FRAMES, Replay, replay_of, site_chart
from crestline.project import edits
from crestline.site import Site
from crestline_gui.dialogs import paths
from crestline_gui.dialogs.paths import PICTURES
from crestline_gui.icons import status_icon
from crestline_gui.panels.base import CATCH_UP_DELAY, Panel
from crestline_gui.panels.findings import FindingView
from crestline_gui.panels.summary import Summary
from crestline_gui.plots.site_view import SiteView
from crestline_gui.widgets.basics import column, holding, label, row, split, tip
from crestline_gui.widgets.table import STATUS_ICON_SIZE

LAID_OUT_AT_ONCE = 20  # events, so that a long list does not hold up the window


class SitePanel(Panel):
    def build(self) -> None:
        self.summary = Summary(self.state)
        self.picture = SiteView()
        self.picture.chosen.connect(self._open_point)
        self.picture.dropped.connect(lambda *place: self.state.annotate(lambda site: edits.place(site, *place)))
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setMaximum(FRAMES)  # one place more than frames: no replay
        self.slider.setValue(FRAMES)
        self.slider.setToolTip(tip(tr("Drag to the left to replay the movement.")))
        self.slider.valueChanged.connect(self._draw)
        self.drawing = QPushButton(tr("Drawing"))
        self.drawing.setMenu(QMenu(self.drawing))
        self.choose_drawing = self.drawing.menu().addAction(tr("Use my own drawing…"), self._choose_drawing)
        self.remove_drawing = self.drawing.menu().addAction(tr("Remove the drawing"), self._remove_drawing)
        self.heading = label(bold=True)
        self.list = QListWidget()
        self.list.setWordWrap(True)
        self.list.setIconSize(STATUS_ICON_SIZE)
        self.list.setAlternatingRowColors(True)
        self.list.setBatchSize(LAID_OUT_AT_ONCE)
        self.list.setLayoutMode(QListWidget.LayoutMode.Batched)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.list.currentRowChanged.connect(self._open_event)
        self.finding = FindingView()
        self.events: tuple[Event, ...] = ()
        self.event_on_show: Event | None = None
        self._laid_out: tuple[Site, Layout] | None = None
        self._replay: Replay | None = None
        self._drawing_soon = QTimer(self, singleShot=True, interval=CATCH_UP_DELAY)  # the plot beneath is painted first
        self._drawing_soon.timeout.connect(self._draw)
        self.picture.foot.insertLayout(1, row(tr("Replay"), self.slider, self.drawing), stretch=2)
        top = split(self.picture, holding(column(self.heading, self.list)), share=0.66, across=True)
        body = split(top, self.finding, share=0.56)
        self.setLayout(column(self.summary, body, grow=body))

    def refresh(self) -> None:
        site = self.state.site
        overview = self.state.overview
        self.summary.refresh()
        self.remove_drawing.setEnabled(site.drawing is not None)
        if self.changed("site", site):
            self.later("layout", lambda: (site, layout_of(site), replay_of(site)), lambda made: self._lay_out(*made))
        if self.changed("events", overview):
            self._list_events(overview)
        if self.changed("selection", overview, self.state.selected[:1]):
            self._follow(next((one for one in self.events if any(map(self.state.is_on_show, one.point_ids))), None))
        if self.changed("details", overview, self.state.point, self.event_on_show, site.diary):
            if self.event_on_show:
                self.finding.show_event(site, overview, self.event_on_show)
            else:
                self.finding.show_point(site, overview, self.state.point)
        if self.changed("picture", overview, self.state.selected, self.event_on_show):
            self._drawing_soon.start()

    def _list_events(self, overview: Overview | None) -> None:
        self.events = overview.events if overview else ()
        self.heading.setText(tr("Events ({n})", n=len(self.events)) if overview else "")
        with QSignalBlocker(self.list):
            self.list.clear()
            for event in self.events:
                self.list.addItem(QListWidgetItem(status_icon(event.status), f"{event.id}  {event.sentences[0]}"))

    def _follow(self, event: Event | None) -> None:
        self.event_on_show = event
        with QSignalBlocker(self.list):
            self.list.setCurrentRow(self.events.index(event) if event else -1)

    def _open(self, point_id: str, event: Event | None) -> None:
        self.changed("selection", self.state.overview, (point_id,))  # so that the point's worst event does not follow
        self._follow(event)
        self.state.select((point_id,))
        self.refresh()

    def _open_event(self, place: int) -> None:
        if place >= 0:
            self._open(self.events[place].point_ids[0], self.events[place])

    def _open_point(self, point_id: str) -> None:
        self._open(point_id, None)

    def _lay_out(self, site: Site, layout: Layout, replay: Replay | None) -> None:
        self._laid_out = site, layout
        self._replay = replay
        self.slider.setEnabled(replay is not None)
        self._drawing_soon.start()

    def _draw(self) -> None:
        if self._laid_out is None or self.state.opened is None:
            return
        site, layout = self._laid_out
        frame = self.slider.value()
        chart = site_chart(
            site,
            layout,
            self.state.overview,
            event=self.event_on_show,
            selected=set(self.event_on_show.point_ids if self.event_on_show else self.state.selected),
            replay=(self._replay, frame) if self._replay and frame < FRAMES else None,
        )
        self.picture.show_site(site, layout, chart)

    def _choose_drawing(self) -> None:
        if path := paths.file_to_open(self, tr("Picture"), PICTURES):
            self.later(
                "drawing",
                lambda: read_drawing(path),
                lambda picture: self.state.annotate(lambda site: edits.set_drawing(site, picture)),
            )

    def _remove_drawing(self) -> None:
        self.state.annotate(lambda site: edits.set_drawing(site, None))
