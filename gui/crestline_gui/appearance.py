"""Language, font and colours, and the preferences that choose them."""

import sys
from functools import cache

from PySide6.QtCore import QLibraryInfo, QLocale, QSettings, Qt, QTranslator
from PySide6.QtGui import QColor, QFont, QFontDatabase, QPalette
from PySide6.QtWidgets import QApplication

from crestline import i18n
from crestline.presentation import palette
from crestline_resources import FONT, FONT_FAMILY

_ROLE = QPalette.ColorRole
_COLOURS = {  # light, dark
    _ROLE.Window: ("#F3F5F7", "#33373D"),
    _ROLE.Base: ("#FFFFFF", "#1B1D21"),
    _ROLE.AlternateBase: ("#F6F8FA", "#222529"),
    _ROLE.Button: ("#FAFBFC", "#454A52"),
    _ROLE.WindowText: (palette.INK, "#E6E8EB"),
    _ROLE.Text: (palette.INK, "#E6E8EB"),
    _ROLE.ButtonText: (palette.INK, "#E6E8EB"),
    _ROLE.PlaceholderText: (palette.MUTED, "#A2ABB5"),
    _ROLE.Highlight: (palette.BLUE, "#2D7FB8"),
    _ROLE.HighlightedText: ("#FFFFFF", "#FFFFFF"),
    _ROLE.Link: (palette.BLUE, palette.SKY),
}


def preferences() -> QSettings:
    return QSettings(QSettings.Format.IniFormat, QSettings.Scope.UserScope, "Crestline", "Crestline")


def choice(name: str) -> str:
    return str(preferences().value(name, "system"))


def is_dark() -> bool:
    return QApplication.palette().window().color().lightness() < 128


def colour(name: str, alpha: int = 255) -> QColor:
    """A colour of the reports, made legible on this background."""
    roles = {palette.INK: _ROLE.Text, palette.MUTED: _ROLE.PlaceholderText}
    found = QApplication.palette().color(roles[name]) if name in roles else QColor(name)
    if name not in roles and is_dark() and found.lightness() < 125:
        found = QColor.fromHsl(found.hslHue(), found.hslSaturation(), 135)
    found.setAlpha(alpha)
    return found


@cache
def _chinese_for_qt() -> QTranslator:
    translator = QTranslator()
    translator.load("qtbase_zh_CN", QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath))
    return translator


@cache
def _set_style() -> None:
    QApplication.setStyle("Fusion")
    QFontDatabase.addApplicationFont(str(FONT))
    font = QFont()
    font.setFamilies(["Segoe UI", "Microsoft YaHei UI", FONT_FAMILY] if sys.platform == "win32" else [FONT_FAMILY])
    font.setPointSizeF(9 if sys.platform == "win32" else 9.5)
    QApplication.setFont(font)


def apply() -> None:
    """Follow the preferences, which by default follow the system."""
    _set_style()
    language, theme = choice("language"), choice("theme")
    chinese = language == "zh" or (language == "system" and QLocale.system().uiLanguages()[0].startswith("zh"))
    i18n.set_language("zh" if chinese else "en")
    (QApplication.installTranslator if chinese else QApplication.removeTranslator)(_chinese_for_qt())
    # Numbers are typed and shown with a decimal point, as in the reports.
    QLocale.setDefault(QLocale("zh_CN" if chinese else "en_GB"))
    dark = theme == "dark" or (theme == "system" and QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark)
    colours = QPalette(QColor(_COLOURS[_ROLE.Button][dark]), QColor(_COLOURS[_ROLE.Window][dark]))
    for role, pair in _COLOURS.items():
        colours.setColor(role, QColor(pair[dark]))
    for role in (_ROLE.WindowText, _ROLE.Text, _ROLE.ButtonText):
        colours.setColor(QPalette.ColorGroup.Disabled, role, QColor("#7D848C" if dark else "#9AA1A9"))
    QApplication.setPalette(colours)
