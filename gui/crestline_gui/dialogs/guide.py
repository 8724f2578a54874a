"""The user guide, and the About box."""

from PySide6.QtCore import Qt, QUrl
from PySide6.QtWidgets import QDialog, QTextBrowser, QWidget

from crestline import __version__
from crestline.i18n import language, tr
from crestline_gui.dialogs.messages import inform
from crestline_gui.widgets.basics import column
from crestline_resources import ROOT


def show_guide(parent: QWidget) -> None:
    dialog = QDialog(parent)
    page = QTextBrowser()
    dialog.setWindowTitle(tr("User guide"))
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    page.document().setDocumentMargin(16)
    page.setSource(QUrl.fromLocalFile(ROOT / "guide" / f"{language()}.md"))
    dialog.setLayout(column(page))
    dialog.resize(900, 660)
    dialog.show()


def show_about(parent: QWidget) -> None:
    lines = (
        f"Crestline {__version__}",
        tr("Predicts and checks the deformation of dams and foundation pits."),
        tr("It supports the engineer's judgement, and does not certify safety or compliance with any standard."),
    )
    inform(parent, "\n\n".join(lines))
