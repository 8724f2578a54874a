"""The same two points in every layout, and random sites in random layouts."""

from datetime import date, time, timedelta

import numpy as np
import pytest

from crestline.importing.result import Fate
from crestline.site import Kind, Quantity, Role

DAYS = [date(2024, 3, 14), date(2024, 3, 21), date(2024, 3, 29)]
SITE = {"J1": dict(zip(DAYS, [0.5, 1.5, 2.25], strict=True)), "J2": dict(zip(DAYS, [-0.5, -1.25, -3.0], strict=True))}


def points(imported):
    return {
        p.label: dict(zip(p.readings.times.astype("M8[D]").tolist(), p.readings.values.tolist(), strict=True))
        for p in imported.site.points
    }


def days(site):
    return sorted({day for readings in site.values() for day in readings})


def down(site):
    return [["日期", *site], *([d, *(site[n].get(d) for n in site)] for d in days(site))]


def across(site):
    return [["测点编号", "初始值(m)", *days(site)], *([n, 9.5, *(site[n].get(d) for d in days(site))] for n in site)]


def across_with_change(site):
    top = ["测点", *(cell for d in days(site) for cell in (d, None))]
    second = [None, *["本次变化", "累计变化"] * len(days(site))]
    return [top, second, *([n, *(v for d in days(site) for v in (0.125, site[n].get(d)))] for n in site)]


def long(site):
    rows = ([n, d, 0.125, v, "ok"] for n in site for d, v in site[n].items())
    return [["Point ID", "Date", "Change (mm)", "Cumulative (mm)", "Remarks"], *rows]


def long_with_dates_once(site):
    rows = [["日期", "点号", "沉降(mm)"]]
    for d in days(site):
        rows += [[None if at else d, n, site[n].get(d)] for at, n in enumerate(site)]
    return rows


def per_instrument(site):
    head = ["序号", "观测日期", "读数", "本次位移(mm)", "累计位移(mm)", "速率(mm/d)"]
    return {
        n: [["位移观测成果表"], head, *([i, d, 7 + v, 0.125, v, 0.5] for i, (d, v) in enumerate(site[n].items()))]
        for n in site
    }


def survey(site, d):
    return [
        ["地表沉降监测日报表"],
        ["工程名称：某基坑", None, f"监测日期：{d.year}年{d.month}月{d.day}日", None, "天气：晴"],
        ["点号", "初始高程(m)", "本次高程(m)", "本次变化(mm)", "累计变化(mm)", "备注"],
        *([n, 4.5, 4.25, 0.125, site[n].get(d)] for n in site),
        ["报警值", None, None, 3, 30],
        ["监测：", None, "校核："],
    ]


def per_survey(site):
    return {f"{d.month}.{d.day}": survey(site, d) for d in days(site)}


def stacked_surveys(site):
    return [row for d in days(site) for row in survey(site, d)]


def side_by_side(site):
    tables = [[["Date", n, None], *([d, v, None] for d, v in site[n].items())] for n in site]
    height = max(map(len, tables))
    return [[cell for t in tables for cell in (t[r] if r < len(t) else [None] * 3)] for r in range(height)]


def stacked(site):
    return [row for n in site for row in ([f"测点编号：{n}"], ["日期", "位移(mm)"], *map(list, site[n].items()), [])]


def grouped_header(site):
    return [
        ["Project:", "Synthetic dam"],
        ["Date", *(cell for n in site for cell in (n, None))],
        [None, *["Change", "Cumulative"] * len(site)],
        [None, *["mm", "mm"] * len(site)],
        *([d, *(v for n in site for v in (0.125, site[n].get(d)))] for d in days(site)),
        ["Maximum", *[77] * 2 * len(site)],
    ]


def logger(site):
    head = [
        ["TOA5", "Station", "CR1000"],
        ["TIMESTAMP", "RECORD", "BattV", *site],
        ["TS", "RN", "V", *["mm"] * len(site)],
    ]
    rows = ([f"{d} 00:00:00", i, 12.5, *(site[n].get(d, "NAN") for n in site)] for i, d in enumerate(days(site)))
    return [*head, [None, None, *["Smp"] * (len(site) + 1)], *rows]


def year_month_day(site):
    return [["年", "月", "日", *site], *([r[0].year, r[0].month, r[0].day, *r[1:]] for r in down(site)[1:])]


def newest_first(site):
    return [down(site)[0], *down(site)[:0:-1]]


def per_period(site):
    rows = down(site)
    return {"沉降2023年": rows[:3], "沉降2024年": rows[:1] + rows[3:]}


LAYOUTS = [down, across, across_with_change, long, long_with_dates_once, per_instrument, per_survey, stacked_surveys]
LAYOUTS += [side_by_side, stacked, grouped_header, logger, year_month_day, newest_first, per_period]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layout(layout, write, read):
    assert points(read(write(layout(SITE)))) == SITE


@pytest.mark.parametrize("seed", range(90))
def test_random_site_reads_back(seed, write, read):
    rng = np.random.default_rng(seed)
    dates = [date(2015, 1, 1) + timedelta(int(d)) for d in rng.integers(3000) + rng.integers(1, 9, 20).cumsum()]
    site = {
        f"{rng.choice(['EX', 'DB', 'P'])}{n}-{rng.integers(9)}": {
            d: round(rng.normal(0, 9), 2) for d in dates if rng.random() < 0.9
        }
        for n in range(rng.integers(2, 7))
    }
    content = LAYOUTS[seed % len(LAYOUTS)](site)
    if isinstance(content, dict) or rng.random() < 0.4:
        path = write(content)
    else:
        spelling = rng.choice(["{0.year}/{0.month}/{0.day}", "{0.year}年{0.month}月{0.day}日", "{0:%Y.%m.%d}"])
        delimiter = str(rng.choice([",", ";", "\t"]))
        mark = "," if delimiter == ";" else "."
        spell = {date: spelling.format, float: lambda v: str(v).replace(".", mark)}
        rows = [[spell.get(type(cell), lambda v: v)(cell) for cell in row] for row in content]
        path = write(
            [["监测成果表"], *rows],
            "site.csv",
            encoding=rng.choice(["utf-8-sig", "utf-16", "gbk"]),
            delimiter=delimiter,
        )
    assert points(read(path)) == site


LANGUAGES = [  # date, name, value, unit, a further key, level, temperature, rain, a note
    "Date|Point|Displacement|Unit|Block|Reservoir level|Air temperature|Rainfall|Gauge factor",
    "观测日期|测点编号|位移|单位|坝段|库水位|气温|降雨量|仪器常数",
    "Date|Capteur|Déplacement|Unité|Plot|Cote de la retenue|Température|Pluie|Constante",
    "Data|Instrumento|Deslocamento|Unidade|Bloco|Nível do reservatório|Temperatura|Chuva|Fator",
    "Fecha|Punto|Desplazamiento|Unidad|Bloque|Nivel del embalse|Temperatura|Lluvia|Factor",
    "Datum|Messstelle|Verschiebung|Einheit|Feld|Stauspiegel|Lufttemperatur|Niederschlag|Faktor",
]
IDS = ["EX{}", "41{}", "880312_00004{}", "00{}"]
IN_MM = {"mm": 1, "cm": 10, "m": 1000}


def drawn_table(rng, words, dates, keys, planted, loads, unit):
    """A long or a wide table, with its units in one of several places. `planted` is in mm."""
    date_word, name_word, value_word, unit_word, key_word = words[:5]
    is_long = len(keys[0]) > 1 or not keys[0][0].startswith("EX") or rng.random() < 0.2
    place = rng.choice(["heading", "row", "cells", "mixed cells", *["column", "mixed column"] * is_long])
    load_headings = [name if place == "row" else f"{name} ({own})" for name, own, _ in loads.values()]

    def cells(n, k):
        own = str(rng.choice(list(IN_MM))) if place.startswith("mixed") and k % 4 == 3 else unit
        value = round(planted[n][k] / IN_MM[own], 6)
        return [f"{value:f} {own}"] if "cells" in place else [value, own] if "column" in place else [value]

    def headed(name):
        return [f"{name} ({unit})"] if place == "heading" else [name, unit_word] if "column" in place else [name]

    at_day = [[values[k] for *_, values in loads.values()] for k in range(len(dates))]
    points = range(len(keys))
    if is_long:
        head = [date_word, *[name_word, key_word][: len(keys[0])], *headed(value_word), *load_headings]
        rows = [[day, *keys[n], *cells(n, k), *at_day[k]] for n in points for k, day in enumerate(dates)]
        rows = sorted(rows, key=lambda row: row[0]) if rng.random() < 0.5 else rows
        units = [*[None] * (1 + len(keys[0])), unit]
    else:
        head = [date_word, *(headed(key[0])[0] for key in keys), *load_headings]
        rows = [[day, *(cells(n, k)[0] for n in points), *at_day[k]] for k, day in enumerate(dates)]
        units = [None, *[unit] * len(keys)]
    return [head, *[[*units, *(own for _, own, _ in loads.values())]] * (place == "row"), *rows]


@pytest.mark.parametrize("seed", range(240))
def test_random_keys_units_notes_and_languages_read_back(seed, write, read):
    rng = np.random.default_rng(seed)
    words = LANGUAGES[seed % len(LANGUAGES)].split("|")
    dates = [date(2019, 1, 1) + timedelta(int(d)) for d in rng.integers(900) + rng.integers(1, 9, 14).cumsum()]
    spelling = str(rng.choice(IDS, p=[0.55, 0.15, 0.15, 0.15]))
    names = [[spelling.format(n)] for n in range(1, rng.integers(3, 6))]
    keys = [[*name, block] for name in names for block in ("14", "15")] if rng.random() < 0.3 else names
    planted = rng.normal(0, 9, (len(keys), len(dates))).round(2).tolist()
    loads = {
        role: (name, own, (mean + rng.gamma(2, 3, len(dates))).round(1).tolist())
        for role, name, own, mean in zip(
            (Role.LEVEL, Role.TEMPERATURE, Role.RAINFALL), words[5:8], ("m", "°C", "mm"), (410, 5, 0), strict=True
        )
        if rng.random() < 0.7
    }
    unit = str(rng.choice(list(IN_MM)))
    rows = drawn_table(rng, words, dates, keys, planted, loads, unit)
    width = len(rows[0])
    first = rng.integers(8)
    noted = range(first, first + rng.choice([0, 2, 4]))
    for row in noted:
        rows[row] = [*rows[row], None, f"{words[8]} {'ABCD'[row - first]}", 0.5 + row]
    imported = read(write(rows, str(rng.choice(["site.csv", "site.xlsx"]))))

    assert len(imported.site.points) == len(keys)
    for point, key, values in zip(imported.site.points, keys, planted, strict=True):
        assert key[0] in point.label and key[-1] in f"{point.label} {point.block}"
        assert (point.unit, point.readings.times.astype("M8[D]").tolist(), point.unread) == (unit, dates, ())
        assert point.readings.values * IN_MM[unit] == pytest.approx(values)
    assert {s.role: (s.label, s.unit, s.readings.values.tolist()) for s in imported.site.loads} == loads
    fates = imported.sheets[0].fates
    filled = {(r, c) for r, row in enumerate(rows) for c, cell in enumerate(row) if cell is not None}
    assert {(r, c) for r, c in np.argwhere(fates).tolist()} == filled
    assert set(fates[:, :width].flat) <= {Fate.EMPTY, Fate.READING, Fate.LABEL, Fate.DUPLICATE}
    assert not (fates[:, width:] == Fate.READING).any()


def test_folder_of_instruments_without_headers(write, read, tmp_path):
    for name, readings in SITE.items():
        write("".join(f"{d}  {v}\n" for d, v in readings.items()), f"{name}.txt")
    assert points(read(tmp_path)) == SITE


@pytest.mark.parametrize("turn", [False, True])
def test_inclinometer(turn, write, read):
    rows = [["时间/深度", 0.5, 1.0, 1.5], *([d, i + 1, i + 2, i + 3] for i, d in enumerate(DAYS))]
    point = read(write({"CX3": list(zip(*rows, strict=True)) if turn else rows})).site.point("CX3-1.5m")
    assert (point.group, point.depth, point.readings.values.tolist()) == ("CX3", 1.5, [3, 4, 5])


def test_merged_header_details_and_origins(write, read):
    rows = [["桩号", "库水位(m)", "坝左0+030.0", "坝右0+012.5"], ["高程(m)", None, 88], ["仪器编号", None, "A1", "A1"]]
    rows += [["观测时间", None, "位移mm", "位移mm"], *([d, 140 + i, i, -i] for i, d in enumerate(DAYS))]
    site = read(write({"引张线": rows}, merges=["B1:B4", "C2:D2"])).site
    assert [(p.id, p.chainage, p.elevation, p.unit) for p in site.points] == [
        ("引张线/A1", -30, 88, "mm"),
        ("引张线/A1 (2)", 12.5, 88, "mm"),
    ]
    assert site.kind == Kind.DAM
    assert (site.points[1].origins.row.tolist(), site.points[1].origins.column.tolist()) == ([4, 5, 6], [3, 3, 3])


@pytest.mark.parametrize(("heading", "last"), [("Elapsed days", date(2024, 1, 6)), ("期数", date(2024, 1, 5))])
def test_counts_for_dates(heading, last, write, read):
    path = write([[heading, "J1"], [1, 0.5], [2, 0.75], [5, 1.5]])
    assert not read(path).site.dated
    anchored = read(path, first_day=date(2024, 1, 1))
    assert anchored.site.dated and points(anchored)["J1"][last] == 1.5


def test_column_of_times(write, read):
    rows = [["日期", "时间", "J1"], [DAYS[0], time(8), 1], [None, time(20, 30), 2], [DAYS[1], "8:00", 3]]
    times = read(write(rows)).site.point("J1").readings.times
    assert times.astype(str).tolist() == ["2024-03-14T08:00:00", "2024-03-14T20:30:00", "2024-03-21T08:00:00"]


def test_groundwater_is_a_point(write, read):
    site = read(write({"地下水位": [["日期", "水位(m)"], *([d, 3.5 + i] for i, d in enumerate(DAYS))]})).site
    assert site.kind is None and [p.quantity for p in site.points] == [Quantity.PRESSURE]


def test_tidy_headings_ids_and_corrections(write, read):
    names = ["healthy-12", "step-1", "drift-3", "P27-10m", "Seepage", "rate-1", "007", "settlement"]
    text = f"date,level,temperature,rainfall,{','.join(names)}\n" + "".join(f"{d}{f',{d.day}' * 11}\n" for d in DAYS)
    site = read(write(text, "may.csv")).site
    assert [p.label for p in site.points] == [p.id for p in site.points] == names
    assert [load.role for load in site.loads] == [Role.LEVEL, Role.TEMPERATURE, Role.RAINFALL]
    corrected = read(write(text, "june.csv"), roles={"level": "point", "seepage": "other"}).site
    assert corrected.kind is None and corrected.loads_of(Role.OTHER)[0].id == "Seepage"


def test_register_and_initial_values_are_not_readings(write, read):
    register = [["测点编号", "埋设日期", "高程"], ["J1", DAYS[0], 5], ["J2", DAYS[1], 6]]
    header, *rows = down(SITE)
    assert points(read(write({"测点表": register, "数据": [header, ["初始值", 7, 8], *rows]}))) == SITE


def test_axes_of_one_target(write, read):
    rows = [["日期", "TP1"], [None, "X", "Y", "H"], *([d, 1, 2 + i, 3] for i, d in enumerate(DAYS))]
    assert list(points(read(write(rows, merges=["B1:D1"])))) == ["TP1 X", "TP1 Y", "TP1 H"]
