"""Synthetic files as site engineers keep them. Each must give exactly the readings planted in it."""

from datetime import datetime, timedelta

import pytest
import xlsxwriter

DAYS = [datetime(2024, 3, 14) + timedelta(days=i) for i in range(8)]
A = [0.12, 0.55, 0.91, 1.48, 1.73, 2.36, 2.52, 3.07]
B = [-0.21, -0.34, -0.82, -1.05, -1.61, -1.77, -2.3, -2.44]
H = [151.2, 151.35, 151.8, 152.04, 151.96, 151.7, 151.42, 151.33]
SIGNED = [[], ["工况：开挖至-6.5m"], ["监测：", "某甲", "计算：", "某乙", "日期：", datetime(2024, 4, 2)]]
CASES = {}


def down(*columns, days=DAYS):
    return [list(row) for row in zip(days, *columns, strict=True)]


def at(values, days=DAYS):
    return dict(zip(days, values, strict=True))


def steps(values):
    return [round(b - a, 2) for a, b in zip([0, *values], values, strict=False)]


def case(name, content, points, **loads):
    """`content` is a text, the rows of one sheet, or rows by sheet. A list of values stands on DAYS."""
    CASES[name] = content, points, loads


def daily(i, title):
    return [
        ["某基坑围护墙顶竖向位移监测日报表"],
        title,
        ["点号", "初始值(m)", "本次测值(m)", "本次变化量(mm)", "累计变化量(mm)", "变化速率(mm/d)", "报警值", "备注"],
        *[[n, 4.5, 4.5 + v[i] / 1000, steps(v)[i], v[i], steps(v)[i], 30, "正常"] for n, v in (("Q1", A), ("Q2", B))],
        ["最大值", None, None, 0.5, A[i], 0.5],
        *SIGNED,
    ]


Q = {"Q1": A, "Q2": B}
case(
    "daily.xlsx",
    {f"第{i + 1}期": daily(i, [f"监测日期：2024年3月{d.day}日", None, "天气：晴"]) for i, d in enumerate(DAYS)},
    Q,
)
case(
    "daily-three-dates.xlsx",
    {
        f"第{i + 1}期": daily(
            i, ["初测日期", datetime(2024, 1, 5), "上次监测日期", d - timedelta(1), "本次监测日期", d]
        )
        for i, d in enumerate(DAYS)
    },
    Q,
)
case(
    "daily-by-sheet-name.xlsx",
    {f"2024.3.{d.day}": daily(i, ["开工日期：2023年11月2日"]) for i, d in enumerate(DAYS)},
    Q,
)
case("daily-yearless-sheets.xlsx", {f"3月{d.day}日": daily(i, ["2024年度"]) for i, d in enumerate(DAYS)}, Q)
case("daily-stacked.xlsx", [row for i, d in enumerate(DAYS) for row in [*daily(i, ["监测日期", d]), []]], Q)
case(
    "daily-previous-total.xlsx",
    {
        f"{d:%Y%m%d}": [
            ["测点编号", "上次累计(mm)", "本次变量(mm)", "本次累计(mm)", "累计报警值(mm)"],
            *[[n, [0, *v][i], steps(v)[i], v[i], 30] for n, v in Q.items()],
        ]
        for i, d in enumerate(DAYS)
    },
    Q,
)
case(
    "daily-two-halves.xlsx",
    {
        f"{d:%Y-%m-%d}": [
            ["点号", "本次(mm)", "累计(mm)"] * 2,
            ["Q1", 0.1, A[i], "Q3", 0.2, H[i]],
            ["Q2", 0.3, B[i], "Q4", 0.1, -A[i]],
        ]
        for i, d in enumerate(DAYS)
    },
    Q | {"Q3": H, "Q4": [-a for a in A]},
)
case(
    "daily-numbered-points.xlsx",
    {
        f"{d:%Y-%m-%d}": [["序号", "点号", "本次(mm)", "累计(mm)"], [1, 101, 0.1, A[i]], [2, 102, 0.3, B[i]]]
        for i, d in enumerate(DAYS)
    },
    {"101": A, "102": B},
)
case(
    "daily-inclinometer.xlsx",
    {
        f"{d:%Y-%m-%d}": [
            ["孔号：CX2"],
            ["深度(m)", "本次位移(mm)", "累计位移(mm)"],
            [0.5, 0.1, A[i]],
            [1, 0.3, B[i]],
            [1.5, 0.2, H[i]],
        ]
        for i, d in enumerate(DAYS)
    },
    {"CX2-0.5m": A, "CX2-1m": B, "CX2-1.5m": H},
)
case(
    "inclinometer-across.xlsx",
    {"CX1": [["深层水平位移成果表"], ["深度(m)", *DAYS], [0.5, *A], [1, *B], [1.5, *H], ["最大值", *H], *SIGNED]},
    {"CX1-0.5m": A, "CX1-1m": B, "CX1-1.5m": H},
)
case(
    "across-with-extras.xlsx",
    [
        ["序号", "点号", "初始高程(m)", *DAYS, "累计最大", "备注"],
        [1, "Q1", 4.512, *A, 3.07, "完好"],
        [2, "Q2", 4.498, *B, 2.44],
    ],
    Q,
)
case(
    "across-pairs.xlsx",
    [
        ["点号", *[c for d in DAYS for c in (d, None)]],
        [None, *["本次", "累计"] * 8],
        *[[n, *[c for p in zip(steps(v), v, strict=True) for c in p]] for n, v in Q.items()],
    ],
    Q,
)
case(
    "across-three-rows.xlsx",
    [["点号", "项目", *DAYS], *[r for n, v in Q.items() for r in ([n, "本次沉降", *steps(v)], [None, "累计沉降", *v])]],
    Q,
)
case(
    "across-counted.xlsx",
    [
        ["观测次数", *range(1, 9)],
        ["观测日期", *DAYS],
        ["间隔天数", 0, *[1] * 7],
        ["Q1", *A],
        ["Q2", *B],
        ["库水位", *H],
    ],
    Q,
    level=H,
)
case(
    "long-level.csv",
    "测点,时间,测值,单位\n"
    + "".join(
        f"{n},{d:%Y/%m/%d},{v[i]},{u}\n"
        for i, d in enumerate(DAYS)
        for n, v, u in (("Q1", A, "mm"), ("Q2", B, "mm"), ("库水位", H, "m"))
    ),
    Q,
    level=H,
)
case(
    "long-sensor.csv",
    "id,timestamp,sensor_id,value,quality\n"
    + "".join(
        f"{2 * i + k + 1},{d:%Y-%m-%dT%H:%M:%S}Z,{n},{v[i]},192\n"
        for i, d in enumerate(DAYS)
        for k, (n, v) in enumerate(Q.items())
    ),
    Q,
)
case(
    "long-date-once.xlsx",
    [["日期", "测点", "累计位移(mm)"], *[r for i, d in enumerate(DAYS) for r in ([d, "Q1", A[i]], [None, "Q2", B[i]])]],
    Q,
)
case(
    "long-name-once.xlsx",
    [
        ["测点", "日期", "累计位移(mm)"],
        *[[None if i else n, d, v[i]] for n, v in Q.items() for i, d in enumerate(DAYS)],
    ],
    Q,
)
case(
    "long-depths.csv",
    "Borehole,Date,Depth (m),Displacement (mm)\n"
    + "".join(f"IN1,{d:%Y-%m-%d},{z},{v[i]}\n" for i, d in enumerate(DAYS) for z, v in ((0.5, A), (1, B))),
    {"IN1-0.5m": A, "IN1-1m": B},
)
case(
    "long-parameter.csv",
    "Station,Date,Parameter,Value\n"
    + "".join(f"S1,{d:%Y-%m-%d},{p},{v[i]}\n" for i, d in enumerate(DAYS) for p, v in (("dX", A), ("dY", B))),
    {"S1 dX": A, "S1 dY": B},
)
case(
    "long-level-column.csv",
    "Date,Point,Reservoir level (m),Displacement (mm)\n"
    + "".join(f"{d:%Y-%m-%d},{n},{H[i]},{v[i]}\n" for i, d in enumerate(DAYS) for n, v in Q.items()),
    Q,
    level=H,
)
case(
    "toa5.dat",
    '"TOA5","Dam","CR1000","51234","CR1000.Std.32","CPU:dam.CR1","4471","Daily"\n'
    '"TIMESTAMP","RECORD","BattV_Min","PTemp_C","Disp(1)","Disp(2)"\n'
    '"TS","RN","Volts","Deg C","mm","mm"\n"","","Min","Smp","Avg","Avg"\n'
    + "".join(f'"{d}",{i + 70},12.{i},2{i}.5,{A[i]},{B[i]}\n' for i, d in enumerate(DAYS))
    + '"2024-03-22 00:00:00",78,12.1,20.5,"NAN",-7999\n',
    {"Disp(1)": A, "Disp(2)": B},
)
case(
    "header-rows.csv",
    "Dam X;;;\n;Crest;;Reservoir\nDate;Q1;Q2;Level\n;[mm];[mm];[m a.s.l.]\n"
    + "".join(f"{d:%d.%m.%Y};" + f"{a};{b};{h}\n".replace(".", ",") for d, a, b, h in down(A, B, H)),
    Q,
    level=H,
)
case("names-like-numbers.xlsx", [["日期", 101, 102, "库水位"], *down(A, B, H)], {"101": A, "102": B}, level=H)
case(
    "names-like-dates.xlsx",
    [["日期", "1-1", "1-2", "10-1-2", "12-1-3"], *down(A, B, H, A)],
    {"1-1": A, "1-2": B, "10-1-2": H, "12-1-3": A},
)
case(
    "names-like-roles.xlsx",
    [["Date", "T1", "H2", "MAX-1", "No.3", "Level 2 joint", "Drain 4", "Reservoir level"], *down(A, B, A, B, A, B, H)],
    {"T1": A, "H2": B, "MAX-1": A, "No.3": B, "Level 2 joint": A, "Drain 4": B},
    level=H,
)
case(
    "names-like-roles-zh.xlsx",
    [
        ["日期", "上游侧J1", "下游侧J2", "水位孔SW1", "温度缝K1", "雨水管YS1", "上游水位", "下游水位"],
        *down(A, B, A, B, A, H, B),
    ],
    {"上游侧J1": A, "下游侧J2": B, "水位孔SW1": A, "温度缝K1": B, "雨水管YS1": A},
    level=H,
    tailwater=B,
)
case(
    "long-names-like-summaries.csv",
    "Point,Date,Value\n"
    + "".join(
        f"{n},{d:%Y-%m-%d},{v[i]}\n"
        for i, d in enumerate(DAYS)
        for n, v in (("MAX-1", A), ("007", B), ("1.10", H), ("1.1", A))
    ),
    {"MAX-1": A, "007": B, "1.10": H, "1.1": A},
)
case("values-like-counter.xlsx", [["日期", "Q1", "Q2"], *down(range(1, 9), B)], {"Q1": range(1, 9), "Q2": B})
case(
    "values-like-serials.xlsx",
    [["Q0", "Date", "Q1", "Q2"], *[[45000 + i, d, 45100 + 2 * i, 20240101 + i] for i, d in enumerate(DAYS)]],
    {"Q0": range(45000, 45008), "Q1": range(45100, 45116, 2), "Q2": range(20240101, 20240109)},
)
case("two-lines.xlsx", [["观测\n日期", "Q1\n(mm)", "Q2\n（ｍｍ）", "库 水 位\n(m)"], *down(A, B, H)], Q, level=H)
case("newest-first.xlsx", [["序号", "日期", "Q1", "Q2"], *[[i + 1, *r] for i, r in enumerate(down(A, B)[::-1])]], Q)
case(
    "notes-beside.xlsx",
    [
        ["日期", "Q1", "Q2", None, "报警值", 30],
        *[
            r + n
            for r, n in zip(
                down(A, B),
                [
                    [None, "预警值", 24],
                    [None, "校准日期", datetime(2023, 5, 1)],
                    [],
                    [None, "电话", 5550100],
                    [],
                    [],
                    [],
                    [],
                ],
                strict=True,
            )
        ],
    ],
    Q,
)
case(
    "limits-beside.xlsx",
    [["日期", "Q1", "Q2", "报警值", "平均值", "Alarm limit"], *down(A, B, [30] * 8, A, [-30] * 8)],
    Q,
)
case(
    "header-values.xlsx",
    [
        ["测点", "Q1", "Q2"],
        ["埋设日期", datetime(2023, 5, 1), datetime(2023, 5, 2)],
        ["初始值", 4.5, 4.6],
        ["报警值", 30, 30],
        *down(A, B),
        ["本月变化", 2.95, -2.23],
    ],
    Q,
)
case(
    "dated-summary.xlsx",
    [["日期", "Q1", "Q2"], *down(A, B), [], ["特征值统计"], ["出现日期", "最大值", "最小值"], [DAYS[3], 3.07, -2.44]],
    Q,
)
case(
    "side-by-side.xlsx",
    [
        ["Q1", None, None, "Q2"],
        ["日期", "位移(mm)", None, "日期", "位移(mm)"],
        *[[d, a, None, d + timedelta(1), b] for d, a, b in down(A, B)],
    ],
    {"Q1": A, "Q2": at(B, [d + timedelta(1) for d in DAYS])},
)
case(
    "instrument-sheets.xlsx",
    {
        n: [
            ["测点编号", n, "埋设日期", datetime(2023, 5, 1)],
            ["观测日期", "频率模数", "本次位移(mm)", "累计位移(mm)", "速率(mm/d)"],
            *down([5000 + 9 * x for x in v], steps(v), v, steps(v)),
            *SIGNED,
        ]
        for n, v in Q.items()
    },
    Q,
)
case(
    "repeated-header.xlsx", [["日期", "Q1", "Q2"], *down(A, B)[:4], ["第1页"], ["日期", "Q2", "Q1"], *down(B, A)[4:]], Q
)
case(
    "time-column.csv",
    "Date,Time,Q1\n" + "".join(f"{d:%m/%d/%Y},2:30 PM,{a}\n" for d, a in down(A)),
    {"Q1": at(A, [d + timedelta(hours=14.5) for d in DAYS])},
)
case(
    "chinese-clock.csv",
    "时间,Q1\n" + "".join(f"2024/3/{d.day} 下午 2:30:00,{a}\n" for d, a in down(A)),
    {"Q1": at(A, [d + timedelta(hours=14.5) for d in DAYS])},
)
case(
    "entry-date.csv",
    "录入日期,观测日期,Q1\n" + "".join(f"{d + timedelta(3):%Y-%m-%d},{d:%Y-%m-%d},{a}\n" for d, a in down(A)),
    {"Q1": A},
)
case(
    "spaces.txt",
    "# export\nDate       Time     Q1    Q2\n" + "".join(f"{d}  {a:5} {b:5}\n" for d, a, b in down(A, B)),
    Q,
)
case(
    "spaces-with-hole.txt",
    "Date           Q1     Q2\n"
    + "".join(f"{d:%Y-%m-%d}  {'' if a == 0.91 else a:>5}  {b:5}\n" for d, a, b in down(A, B)),
    {"Q1": {d: a for d, a in down(A) if a != 0.91}, "Q2": B},
)
case(
    "year-in-title.xlsx",
    [["2024年沉降观测成果"], ["日期", "Q1", "Q2"], *down(A, B, days=[f"3月{d.day}日" for d in DAYS])],
    Q,
)
case("year-in-sheet.xlsx", {"2024": [["点号", *[f"3/{d.day}" for d in DAYS]], ["Q1", *A], ["Q2", *B]]}, Q)
TURN = [datetime(2023, 12, 28) + timedelta(days=i) for i in range(8)]
case(
    "year-in-first-row.xlsx",
    [["日期", "Q1"], *down(A, days=["2023.12.28", *[f"{d.month}.{d.day}" for d in TURN[1:]]])],
    {"Q1": at(A, TURN)},
)
case(
    "year-column.xlsx",
    [
        ["年", "月", "日", "Q1"],
        *[[d.year if i in (0, 4) else None, d.month if i in (0, 4) else None, d.day, A[i]] for i, d in enumerate(TURN)],
    ],
    {"Q1": at(A, TURN)},
)
LATE = [*DAYS[:7], datetime(2026, 3, 25)]
case("resumed.xlsx", [["日期", "Q1"], *down([*A[:7], 19.5], days=LATE)], {"Q1": at([*A[:7], 19.5], LATE)})
case(
    "last-is-round.xlsx",
    [["日期", "Q1", "Q2"], *down([700, 720, 750, 790, 810, 830, 850, 999], [*A[:7], 99.9])],
    {"Q1": [700, 720, 750, 790, 810, 830, 850, 999], "Q2": [*A[:7], 99.9]},
)
case(
    "unchanged.xlsx",
    [["日期", "Q1", "Q2"], *down([*A[:7], A[6]], [*B[:7], B[6]])],
    {"Q1": [*A[:7], A[6]], "Q2": [*B[:7], B[6]]},
)
case(
    "twice-a-day.xlsx",
    [
        ["日期", "时间", "Q1"],
        *[[None if i % 2 else DAYS[i // 2], "16:00" if i % 2 else "8:00", a] for i, a in enumerate(A)],
    ],
    {"Q1": at(A, [DAYS[i // 2] + timedelta(hours=16 if i % 2 else 8) for i in range(8)])},
)
case(
    "status-first.xlsx",
    [["状态", "日期", "Q1"], *[["报警" if i == 7 else "正常", *r] for i, r in enumerate(down(A))]],
    {"Q1": A},
)
case(
    "long-verdicts.csv",
    "Result,Point,Date,Value\n"
    + "".join(
        f"{'Alarm' if i == 7 else 'OK'},{n},{d:%Y-%m-%d},{v[i]}\n" for i, d in enumerate(DAYS) for n, v in Q.items()
    ),
    Q,
)
case(
    "daily-verdicts.xlsx",
    {
        f"{d:%Y-%m-%d}": [
            ["状态", "点号", "累计(mm)"],
            ["预警" if i == 7 else "正常", "Q1", A[i]],
            ["正常", "Q2", B[i]],
        ]
        for i, d in enumerate(DAYS)
    },
    Q,
)
case(
    "long-highest-section.csv",
    "测点,日期,测值\n"
    + "".join(f"{n},{d:%Y-%m-%d},{v[i]}\n" for i, d in enumerate(DAYS) for n, v in (("最大坝高处J1", A), ("Q2", B))),
    {"最大坝高处J1": A, "Q2": B},
)
case(
    "statistics-beside.xlsx",
    [
        ["日期", "Q1", "Q2", None, "测点", "最大值"],
        *[r + n for r, n in zip(down(A, B), [[None, "Q1", 3.07], [None, "Q2", -0.21], *[[]] * 6], strict=True)],
    ],
    Q,
)
case(
    "daily-dated-below.xlsx",
    [
        r
        for i, d in enumerate(DAYS)
        for r in [
            ["沉降日报"],
            ["点号", "本次(mm)", "累计(mm)"],
            ["Q1", 0.1, A[i]],
            ["Q2", 0.2, B[i]],
            ["计算：某甲", "日期：", d],
            [],
        ]
    ],
    Q,
)
case(
    "daily-standard-form.xlsx",
    [r for i, d in enumerate(DAYS) for r in [*daily(i, ["观测者：某甲", "计算者：某乙", "日期：", d])[:-3], []]],
    Q,
)
case(
    "month-day-numbers.xlsx",
    [["2024年沉降"], ["日期", "Q1"], *down(A, days=[3 + d.day / 100 for d in DAYS])],
    {"Q1": A},
)
case("month-names-2024.csv", "Date,Q1\n" + "".join(f"{d.day}-Mar,{a}\n" for d, a in down(A)), {"Q1": A})
case(
    "yearless-newest-first.xlsx",
    [["日期", "Q1"], *down(A, days=[*[f"{d.month}月{d.day}日" for d in TURN[:7]], "2024年1月4日"])[::-1]],
    {"Q1": at(A, TURN)},
)
ANNUAL = [*DAYS[:7], datetime(2025, 3, 21)]
case("a-year-later.xlsx", [["日期", "Q1"], *down(A, days=ANNUAL)], {"Q1": at(A, ANNUAL)})
case(
    "single-spaces.txt",
    "Date Q1 Q2\n" + "".join(f"{d:%Y-%m-%d} {'' if a == 0.91 else a} {b}\n" for d, a, b in down(A, B)),
    {"Q1": {d: a for d, a in down(A) if a != 0.91}, "Q2": B},
)
case(
    "new-point-later.xlsx",
    [["日期", "Q1", "备注", "Q2"], *down(A, [*[None] * 7, "新增"], [*[None] * 7, 5.5])],
    {"Q1": A, "Q2": {DAYS[7]: 5.5}},
)
case(
    "totals-and-today.xlsx",
    [["日期", "本次变化(mm)", None, "累计变化(mm)"], [None, "Q1", "Q2", "Q1", "Q2"], *down(steps(A), steps(B), A, B)],
    {"累计变化 Q1": A, "累计变化 Q2": B},
)
case(
    "suffixes.csv",
    "日期,Q1本次,Q1累计,Q1速率,Q2本次,Q2累计,Q2速率\n"
    + "".join(f"{d:%Y%m%d},0.1,{a},0.2,0.3,{b},0.4\n" for d, a, b in down(A, B)),
    {"Q1累计": A, "Q2累计": B},
)
case(
    "two-boreholes-across.xlsx",
    [r for n in ("CX1", "CX2") for r in ([f"孔号：{n}"], ["深度(m)", *DAYS], [0.5, *A], [1, *B], [])],
    {"CX1-0.5m": A, "CX1-1m": B, "CX2-0.5m": A, "CX2-1m": B},
)
case(
    "across-continued.xlsx",
    [r for part in (slice(4), slice(4, 8)) for r in (["点号", *DAYS[part]], ["Q1", *A[part]], ["Q2", *B[part]], [])],
    Q,
)
case(
    "daily-previous-column.xlsx",
    {
        f"第{i + 1}次": [
            ["Survey date", d],
            ["Point", "Initial (m)", "Previous (mm)", "Current (mm)", "Difference (mm)", "Trigger (mm)"],
            *[[n, 4.5, [0, *v][i], v[i], steps(v)[i], 25] for n, v in Q.items()],
        ]
        for i, d in enumerate(DAYS)
    },
    Q,
)
case(
    "across-summaries.xlsx",
    [["测点", *DAYS], ["Q1", *A], ["Q2", *B], ["最大沉降量", *A], ["Max displacement", *A], ["合计", *A]],
    Q,
)
case(
    "across-indented.xlsx",
    {"CX1": [["成果表"], [], [], ["深度(m)", *DAYS], [0.5, *A], [1, *B], ["最大位移", *A]]},
    {"CX1-0.5m": A, "CX1-1m": B},
)
case(
    "across-levelling.xlsx",
    [
        ["观测日期", None, *[c for d in DAYS for c in (d, None, None)]],
        ["点号", "初始高程", *["高程(m)", "本次(mm)", "累计(mm)"] * 8],
        *[[n, 4.5, *[c for x in v for c in (4.5 + x / 1000, 0.1, x)]] for n, v in Q.items()],
    ],
    Q,
)
case(
    "across-numbered-dates.xlsx",
    [["点号", *[f"第{i + 1}期\n{d:%Y.%m.%d}" for i, d in enumerate(DAYS)]], ["Q1", *A], ["Q2", *B]],
    Q,
)
case(
    "starred.xlsx",
    [["日期", "Q1"], *down([*A[:6], "2.52*", "★3.07"], days=[*DAYS[:7], "2024.3.21（复测）"])],
    {"Q1": A},
)
case(
    "channels-in-turn.csv",
    "Date,Channel,Value\n"
    + "".join(f"{d:%Y-%m-%d} 00:0{n},{n},{v[i]}\n" for i, d in enumerate(DAYS) for n, v in enumerate((A, B))),
    {"0": A, "1": at(B, [d + timedelta(minutes=1) for d in DAYS])},
)
case(
    "daily-two-dates.xlsx",
    {
        f"第{i}期": [
            ["监测日期", d],
            ["点号", "累计(mm)", None, "本次变化"],
            [None, d - timedelta(1), d],
            *[[n, [0, *v][i], v[i], 0.1] for n, v in Q.items()],
        ]
        for i, d in enumerate(DAYS)
    },
    Q,
)
case(
    "half-days.xlsx",
    [["日期", "时段", "Q1"], *[[DAYS[i // 2], "下午" if i % 2 else "上午", a] for i, a in enumerate(A)]],
    {"Q1": at(A, [DAYS[i // 2] + timedelta(hours=15 if i % 2 else 9) for i in range(8)])},
)
case(
    "ditto.xlsx",
    [["测点", "日期", "测值"], *[["同上" if i else n, d, v[i]] for n, v in Q.items() for i, d in enumerate(DAYS)]],
    Q,
)
case("no-date-heading.txt", "Q1\tQ2\n" + "".join(f"{d:%Y-%m-%d}\t{a}\t{b}\n" for d, a, b in down(A, B)), Q)
case(
    "spaced-names.txt",
    "Date        Reservoir level   Joint A1\n" + "".join(f"{d:%Y-%m-%d}  {h:15}  {a:9}\n" for d, h, a in down(H, A)),
    {"Joint A1": A},
    level=H,
)


def save(path, content, margin=0):
    if isinstance(content, str):
        path.write_text("\n" * margin + content, "utf-8")
        return path
    with xlsxwriter.Workbook(path, {"default_date_format": "yyyy-mm-dd"}) as book:
        for name, rows in (content if isinstance(content, dict) else {"Sheet1": content}).items():
            sheet = book.add_worksheet(name)
            sheet.set_column(2, 2, options={"hidden": True})
            for number, row in enumerate(rows):
                sheet.write_row(number + margin, margin, row)
    return path


def found(series):
    return dict(zip(series.readings.times.tolist(), series.readings.values.tolist(), strict=True))


@pytest.mark.parametrize("margin", [0, 2])
@pytest.mark.parametrize("name", CASES)
def test_a_site_file_gives_its_planted_readings(tmp_path, name, margin, read):
    content, points, loads = CASES[name]
    site = read(save(tmp_path / name, content, margin)).site
    assert {p.label: found(p) for p in site.points} == {
        n: v if isinstance(v, dict) else at(v) for n, v in points.items()
    }
    for role in ("level", "tailwater"):
        assert [found(load) for load in site.loads_of(role)] == ([at(loads[role])] if role in loads else [])
