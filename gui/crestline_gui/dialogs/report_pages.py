"""A report's preview, in which any paragraph can be reworded."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QImage, QTextDocument
from PySide6.QtWidgets import QPlainTextEdit, QTextBrowser, QWidget
from shiboken6 import isValid

from crestline.i18n import tr
from crestline.reports.editing import Paragraph, with_wording
from crestline_gui.dialogs.base import Dialog
from crestline_gui.state import State
from crestline_gui.widgets.basics import Banner, Choice, column, label, row

if TYPE_CHECKING:
    from crestline.reports.writers.html import PagePreview

PAGE_WIDTH = 700  # pixels
PICTURE_PIXEL_RATIO = 2  # the preview's pictures are drawn for a screen this dense


@dataclass(frozen=True, eq=False)
class Pages:
    preview: "PagePreview"
    images: dict[str, QImage]

    @classmethod
    def of(cls, preview: "PagePreview", pixel_ratio: float) -> "Pages":
        """Slow, so it is for a lane's thread."""
        images = {}
        for name, png in preview.images.items():
            image = QImage.fromData(png)
            width = round(image.width() * min(pixel_ratio / PICTURE_PIXEL_RATIO, 1))
            images[name] = image.scaledToWidth(width, Qt.TransformationMode.SmoothTransformation)
        return cls(preview, images)


class PageView(QWidget):
    def __init__(self, state: State) -> None:
        super().__init__()
        self.state = state
        self.pages: Pages | None = None
        self.part = Choice(chosen=self._show_part)
        self.outdated = Banner()
        self.browser = QTextBrowser(openLinks=False)
        self.browser.setMinimumWidth(PAGE_WIDTH)
        self.browser.setPlaceholderText(tr("Press Preview to see the report."))
        self.browser.setStyleSheet("QTextBrowser {background: white; color: #222222}")
        self.browser.document().setDocumentMargin(12)
        self.browser.anchorClicked.connect(self._ask_wording)
        self.setLayout(layout := column(row(self.part, None), self.outdated, self.browser))
        layout.setContentsMargins(0, 0, 0, 0)
        self.show_pages(None)

    def show_pages(self, pages: Pages | None) -> None:
        """At the place that was being read."""
        self.pages = pages
        parts = pages.preview.parts if pages else []
        self.part.offer((place, title) for place, (title, _) in enumerate(parts))
        self.part.setVisible(len(parts) > 1)
        outdated = [paragraph for paragraph in pages.preview.paragraphs if paragraph.is_outdated] if pages else []
        warning = tr("Edited paragraphs whose results have changed: {n}. They are marked in red.", n=len(outdated))
        self.outdated.say(warning if outdated else "")
        place = self.browser.verticalScrollBar().value()
        self._show_part()
        self.browser.document().size()  # lays it out, so that it can scroll that far
        self.browser.verticalScrollBar().setValue(place)

    def _show_part(self) -> None:
        self.browser.clear()
        if self.pages:
            _, html = self.pages.preview.parts[self.part.value]
            for name, image in self.pages.images.items():
                self.browser.document().addResource(QTextDocument.ResourceType.ImageResource, QUrl(name), image)
            self.browser.setHtml(html)

    def _ask_wording(self, link: QUrl) -> None:
        assert self.pages
        paragraph = self.pages.preview.paragraphs[int(link.toString())]
        dialog = Dialog(self, tr("Edit the paragraph"))
        dialog.resize(640, 360)
        text = QPlainTextEdit(paragraph.text)
        dialog.offer(tr("Keep my wording"), lambda: self._reword(paragraph, text.toPlainText()))
        generated = ""
        if paragraph.edit:
            dialog.offer(tr("Use the generated wording"), lambda: self._reword(paragraph, None))
            generated = tr("The results read: {text}", text=paragraph.generated or "–")
        hint = tr("Your wording is kept for this report. Delete it all to leave the paragraph out.")
        dialog.present(text, label(generated, wrap=True), label(hint, wrap=True, muted=True), grow=text)

    def _reword(self, paragraph: Paragraph, text: str | None) -> None:
        assert self.pages
        pages = self.pages
        options = with_wording(self.state.project.report, pages.preview.document, paragraph.key, text)
        self.state.set(report=options)

        def done(preview: "PagePreview") -> None:
            if isValid(self):
                self.show_pages(Pages(preview, pages.images))

        self.state.tasks.start(lambda _: pages.preview.with_options(options), done)
