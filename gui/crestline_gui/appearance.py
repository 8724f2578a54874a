"""Language, font and colours, and the preferences that choose them."""

import sys
from functools import cache

from PySide6.QtCore import QLibraryInfo, QLocale, QSettings, Qt, QTranslator
from PySide6.QtGui import QColor, QFont, QFontDatabase, QPalette
from PySide6.QtWidgets import QApplication

from crestline import i18n
from crestline.presentation import palette
from crestline_resources import FONT, FONT_FAMILY

MID_LIGHTNESS = 128  # of 255
# On a dark background, a colour dimmer than the first lightness is raised to the second.
DIM_LIGHTNESS = 125
LEGIBLE_LIGHTNESS = 135
OPAQUE = 255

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
    return QApplication.palette().window().color().lightness() < MID_LIGHTNESS


def colour(name: str, alpha: int = OPAQUE) -> QColor:
    """A colour of the reports, made legible on this background."""
    roles = {palette.INK: _ROLE.Text, palette.MUTED: _ROLE.PlaceholderText}
    if name in roles:
        shade = QApplication.palette().color(roles[name])
    else:
        shade = QColor(name)
        if is_dark() and shade.lightness() < DIM_LIGHTNESS:
            shade = QColor.fromHsl(shade.hslHue(), shade.hslSaturation(), LEGIBLE_LIGHTNESS)
    shade.setAlpha(alpha)
    return shade


def css_colour(name: str, alpha: int = OPAQUE) -> str:
    return colour(name, alpha).name(QColor.NameFormat.HexArgb)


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
    if sys.platform == "win32":
        font.setFamilies(["Segoe UI", "Microsoft YaHei UI", FONT_FAMILY])
        font.setPointSizeF(9)
    else:
        font.setFamilies([FONT_FAMILY])
        font.setPointSizeF(9.5)
    QApplication.setFont(font)


def apply() -> None:
    """Follow the preferences, which by default follow the system."""
    _set_style()
    _set_language(choice("language"))
    _set_theme(choice("theme"))


def _set_language(language: str) -> None:
    chinese = language == "zh" or (language == "system" and QLocale.system().uiLanguages()[0].startswith("zh"))
    i18n.set_language("zh" if chinese else "en")
    if chinese:
        QApplication.installTranslator(_chinese_for_qt())
    else:
        QApplication.removeTranslator(_chinese_for_qt())
    # Numbers are typed and shown with a decimal point, as in the reports.
    QLocale.setDefault(QLocale("zh_CN" if chinese else "en_GB"))


def _set_theme(theme: str) -> None:
    dark = theme == "dark" or (theme == "system" and QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark)
    shades = {role: QColor(if_dark if dark else if_light) for role, (if_light, if_dark) in _COLOURS.items()}
    colours = QPalette(shades[_ROLE.Button], shades[_ROLE.Window])
    for role, shade in shades.items():
        colours.setColor(role, shade)
    for role in (_ROLE.WindowText, _ROLE.Text, _ROLE.ButtonText):
        colours.setColor(QPalette.ColorGroup.Disabled, role, QColor("#7D848C" if dark else "#9AA1A9"))
    QApplication.setPalette(colours)
