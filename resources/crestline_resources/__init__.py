"""Files that ship with Crestline: font, translations, icon, guide and synthetic demo workbooks."""

from pathlib import Path

ROOT = Path(__file__).parent
FONT = ROOT / "fonts" / "wqy-microhei.ttc"
FONT_FAMILY = "WenQuanYi Micro Hei"
ICON = ROOT / "icon.png"
DEMOS = {"dam": ROOT / "demo" / "synthetic-dam.xlsx", "pit": ROOT / "demo" / "synthetic-pit.xlsx"}
DEMO_LIMITS = {DEMOS["pit"]: {"size": 30, "rate": 3}}  # in mm, and as synthetic as the readings
