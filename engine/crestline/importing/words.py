"""The words of monitoring sheets. Patterns are matched against `bare` text; `vocabulary` has those of the loads."""

import re
from functools import lru_cache

from crestline.importing.spelling import normal
from crestline.importing.vocabulary import TABLE_WORDS, without_accents


def _any(pattern: str, languages: str = "") -> re.Pattern[str]:
    """In English and Chinese and, under the key `languages`, the vocabulary's other ones. A space may be left out."""
    return re.compile((f"{pattern}|{TABLE_WORDS[languages]}" if languages else pattern).replace(" ", " ?"))


_ABOVE_DATUM = r"m ?(?:NGF|s\.?n\.?m\.?|(?:ü\.? ?)?NH?N|ü\.? ?[MA]\.?)|m\.s\.n\.m\.?"
_UNITS = (
    rf"(?:{_ABOVE_DATUM}|l/m[2²]"
    r"|mm|cm|m|km|[μµu]m|in|inch|inches|ft|feet|met(?:er|re)s?"
    r"|masl|m a\.?s\.?l\.?|m ?a?od|[kM]?Pa|bar|psi|k?N|[μµu]ε|Hz|m?V|mA|%|[°º]|deg"
    r"|arcsec|mm/m|volts?"
    r"|[°º] ?[CF]|℃|deg ?[CF]|m?L|h?m[3³]|gpm|cfs"
    r"|(?:m|ft) ?H[2₂]O|d|days?|h|hours?|毫米|厘米|米|度|摄氏度|天|小时|digits?)"
    r"(?:/(?:s|min|h|d|day|week|month|a|yr|d[ií]a|jour|j|天|日|月))?"
)
UNIT = re.compile(_UNITS, re.IGNORECASE)
_BRACKETED = re.compile(rf"\s*[(\[（【]\s*(?:单位[:：]?\s*)?({_UNITS}|C|F|㎜|ｍ{{1,2}}|-)\s*[)\]）】]", re.IGNORECASE)
_TRAILING = re.compile(rf"(?:(?<=[一-鿿])\s*/?(?![度天])|(?<=[^\W\d])\s*/\s*|(?<=\d) /)({_UNITS})$")
_LOOSE = re.compile(r" (?:in )?(mm|cm|m|masl|c|degc|°c|kpa)$")
_WORD_BREAK = re.compile(r"[_-]|\.(?!\d)")
_SPACE_IN_CHINESE = re.compile(r"(?<=[一-鿿]) (?=[一-鿿])")
_NAME_BREAKS = re.compile(r"[\s_-]+")
_NEEDLESS_DASH = re.compile(r"(?<!\d)-|-(?!\d)")  # any that is not between two digits
_LEADING_ZEROS = re.compile(r"(?<![\d.])0+(?=\d)")

# Headings of the columns and rows that say when and what.
DATE = _any(
    r"(?:本次|观测|监测|测量|量测|测试|采集|记录|读数|数据|采样)*(?:日期|时间|年月日?|时刻)+"
    r"|(?:(?:reading|survey|measurement|observation|sample|log|local|obs) )?"
    r"(?:dates?|time|time stamp|date(?: and | & |/| )time|datum|fecha|data)(?: of \w+| utc| local)?(?: \(.*\))?",
    "date",
)
TIME_OF_DAY = _any("time|hour|时|时刻|时间|观测时间|heure|hora|uhrzeit|zeit")
OTHER_DATE = _any(
    r"埋设|安装|出现|发生|初[始测值]|始测|起测|上次|前次|测设|报告|打印|制表|率定"
    r"|开工|竣工|进场|校准|检定|有效期|录入|填报|上传|导出|下次"
    r"|install|calibrat|previous|initial|base|print|reference|commence|next|entered|entry date|upload|modified"
    r"|report date|issued|occur|date of m"
)
SURVEY_DATE = _any(
    r"(?:本次|观测|监测|测量|量测|测试)(?:日期|时间)$|(?:survey|reading|measurement) date$|date of survey$"
)
SIGNATURE = _any(r"计算|校核|复核|审核|制表|签[字名]|负责人|(?:checked|approved|prepared) by|sign(?:ed|ature)")
# Labels of notes that have their value in the next cell.
NOTE = _any(
    r"(?:名称|型号|编号|单位|天气|日期|时间|系数|[人者员])$|^(?:project|client|site|model|serial|weather)\b|date$"
)
START = _any(r"(?:始测|起测|首次观测|开始观测)(?:日期|时间)|(?:observation|monitoring)s? (?:start|began)\w*(?: date)?")
ELAPSED = _any(
    r"(?:累计|观测|监测|历时|施工|经过)?(?:天数|历时)|累计时间|天|(?:elapsed"
    r"|cumulative) (?:time|days?|hours?)|elapsed|t"
    r"|days?(?: (?:elapsed|no|since .*))?|hours"
)
SURVEY = _any(
    r"(?:观测|监测|测量)?(?:期数|次数|期次|周期|期号|测次)|(?:survey|cycle|epoch|round|period|step)(?: no| number| #)?"
)
SERIAL = _any(r"序号?|no|nr|n|#|index|record(?: no| number)?|rec|row|count(?:er)?|seq|s/n|unnamed: \d+")
YEAR = _any("年份?|year|yyyy", "year")
MONTH = _any("月份?|month", "month")
DAY = _any("日|day", "day")
HOUR = _any("时|小时|hour")
GERMAN_DAY = _any("tag")  # only beside Jahr, since in English it heads the names
NAME = _any(
    r"(?:(?:监测|观测|测)点|仪器|测斜孔|测孔|传感器|设计|测线|测斜管|钻孔|设备)(?:编号|名称|号|名)?|点号|点名|点位|孔号|编号"
    r"|(?:monitoring )?(?:point|instrument|sensor|borehole|target|marker|prism|gauge|series|tag|hole|inclinometer"
    r"|piezometer|station|device)(?: (?:id|name|no|number|code|ref))?|id|name",
    "name",
)
FACET = _any(
    r"(?:监测|观测)?(?:项目|分量|方向|物理量|参数|测项|通道号?)|parameter|variable|component|axis|direction|quantity|channel"
)
ATTRIBUTES = {
    "name": NAME,
    "depth": _any(r"(?:测点)?(?:深度|孔深|埋深)|depth"),
    "elevation": _any(r"(?:测点|埋设|安装|仪器)?(?:高程|标高)|elevation|elev|el"),
    "chainage": _any(r"(?:测点|断面)?(?:桩号|里程)|平面位置|chainage|ch|stationing"),
    "unit": _any(r"单位|units?", "unit"),
    "group": _any(r"分?组别?|仪器类型|监测项目|(?:instrument )?(?:group|type)"),
    "place": _any(r"(?:工程)?部位|坝段|位置|断面|location|block|section|zone"),
    "positive": _any(
        r"符号(?:说明|规定)|正负号?(?:说明|规定)?|正方向|方向规定|positive(?: direction)?|sign(?: convention)?"
    ),
}
_ANY_ATTRIBUTE = re.compile("|".join(pattern.pattern for pattern in ATTRIBUTES.values()))
BLOCK = _any("坝段|block")
REMARK = _any(
    r"备注|说明|天气|工况|人|者|员|班次|状态|质量|结论|校核|复核|审核|remark|note|comment"
    r"|weather|observer|operator|surveyor|status|flag|quality|\bqc\b|\bby\b",
    "remark",
)
STAGE = _any(
    r"(?:施工|开挖)?工况(?:说明|描述)?|施工(?:阶段|情况|进度)"
    r"|(?:construction |excavation |work )?stage|(?:state of the )?works"
)
SUMMARY = _any(
    r"最[大小高低]|平均|均值|变幅|极[值差]|合计|总计|小计|统计|特征值"
    r"|标准差|出现|[报预]警|警戒|控制值|限值|允许|阈值|初始?值|基准值|系数"
    r"|^(?:\d+ |annual |yearly |monthly )?(?:max|min|maximum"
    r"|minimum|mean|average|avg|total|subtotal|sum|range|std|stdev"
    r"|median|summary|limit|alarm|alert|trigger|threshold|initial)\b(?! \d)"
)
_SUMMARY_TAIL = (
    r"[\d.:~]|日期|时间|[年月日]份?|位置|深度|差|号|线|指?标准?|范围|级|及|对应|相应|测"
    r"|date|time|year|month|week|dev\w*|max\w*|min\w*|mean|limit|alarm|all|period|to|in|so ?far"
)
FOOTER = _any(
    r"变化|增量|速率|变形量|沉降量|位移量|[次个]数|累计|"
    r"\b(?:change|rate|difference|increment|movement|count|allowable|permissible|amber|red|yellow|action|warning|design)\b"
)
VERDICT = _any(r"[已未超]?(?:[红橙黄]色)?(?:[报预]警|警戒)|超\w+值|超限|[复补加]测|alarm|alert|trigger")
_STATISTIC_LAST = r"(?:最[大小高低]|平均|极|均|合|总|小)[值计]?|变幅|max(?:imum)?|min(?:imum)?|mean|average|range|total"
ENDS_IN_STATISTIC = _any(rf"(?:{_STATISTIC_LAST})(?: value)?$")
DERIVED = _any(
    r"(?:最[大小]|平均)(?:累计)?(?:沉降|位移|变形|变化|速率)[量值]?|合计|(?:对应|所在)(?:深度|位置)"
    r"|(?:max(?:imum)?|min(?:imum)?|mean|average) (?:displacement|settlement|movement|deflection)|depth of max\w*"
)
VALUE = _any(r"(?:监测|观测|测量?|数)?值|读数|value|reading|result", "value")
_OFF_SCALE = r"以[上下]|超出?(?:量程|范围|测程)|溢出|over range|out of range|off scale|overflow|or more|^[\d.]+\+$"
OFF_SCALE = _any(_OFF_SCALE)
# A number with such a remark is no reading.
NO_READING = _any(
    _OFF_SCALE + r"|[未漏缺停]测|[损破]坏|故障|无效|作废|失效|沿用|遮挡|被[压埋挡]"
    r"|broken|damaged|destroyed|blocked|fault|invalid|error|not (?:read|measured)|no (?:reading|data)|missing|carried"
)
DITTO = re.compile(r'["〃″”]|同上|ditto')
STATISTIC = _any(r"(?:最[大小高低]|平均)值?|均值|变幅|max(?:imum)?|min(?:imum)?|mean|average|range")
IGNORED = _any(r"smp|avg|tot|ts|rn|[-/]+|unnamed: \d+")

GROUND = _any(
    r"地下水|测压|渗压|扬压|管内|孔内|基坑|坑[内外]|观测井|水位[孔井管]|绕坝|ground water"
    r"|piezo|standpipe|\bwells?\b|borehole|excavation"
)

# What a column holds of its point.
AUXILIARY = _any(
    r"掌子面|桩号|里程|开挖|间隔|天数|电压|电池|信号|湿度|水温"
    r"|库容|[入出]库|累计降|[报预]警|警戒|控制值|限值|允许|阈值|系数"
    r"|^(?:最[大小]|平均)值?$|^(?:max|min|mean|average|total rain.*"
    r"|cumulative rain.*|water temp\w*)$"
    r"|^(?:batt\w*(?: \w+)*|voltage|signal|rssi|[ghpv]dop|n ?sats?|satellites"
    r"|humidity|ptemp.*|panel temp.*|interval|excavation (?:depth|level)"
    r"|(?:\w+ )?(?:limit|threshold)|(?:alarm|alert|trigger|action|warning)(?: level| value)?)$"
)
# Of those, the lengths: the state of the works in metres, limits, and sums over other columns or days.
WORKS = _any(r"(?:掌子面|开挖面?|桩号|里程|深度|进尺|距离|间隔|[长宽]度|标高|高程|位置|depth|level|interval)$")
LIMIT = _any(
    r"[报预]警(?!点)|警戒|控制值|限值|允许|阈值|系数"
    r"|\b(?:limit|threshold|alarm|alert|trigger|action|warning)(?: level| value)?$"
)
SUM = _any(r"(?:最[大小]|平均)值?|max|min|mean|average|.*累计降[雨水].*|(?:total|cumulative) rain.*")
_EDGE = r"(?<![a-z])(?:{})(?![a-z])"
EARLIER = _any(
    r"上次|前次|上期|初始|初值|初测|基准|后视|"
    + _EDGE.format("previous|prev|last|initial|baseline|base (?:value|reading)")
)
PRESENT = _any(r"本次|今[天日]|最新|" + _EDGE.format("today|latest|present|current"))
RATE = _any(r"速率|速度|(?<!flow)(?<!flow[ ])".replace("[ ]", r"\s") + _EDGE.format("rate|velocity|speed"))
CUMULATIVE = _any(r"累计|累积|总(?=[位沉变])|" + _EDGE.format("cumulative|cumul|cum|accumulated|total"), "cumulative")
CHANGE = _any(
    r"单[日次]|(?:本次|本期|当日|本日|日)(?=[变位沉收增]|$)|增量|变化量|差值|"
    + _EDGE.format("change|increment|incremental|incr|delta|diff|difference|daily")
)
RAW = _any(
    r"前视|测线长|读数|模数|频率|电阻|高程|标高|坐标|原始|测值|观测值|"
    + _EDGE.format("raw|reading|digits|frequency|elevation|rl|easting|northing")
)
FACETS = {"earlier": EARLIER, "rate": RATE, "total": CUMULATIVE, "change": CHANGE, "raw": RAW}
DISPLACEMENT = _any(
    r"位移|沉降|下沉|变形|收敛|隆起|开合度|挠度|displacement|settlement"
    r"|deformation|movement|deflection|convergence|heave|\bdisp\b",
    "displacement",
)
SETTLEMENT = _any(r"沉降|下沉|settlement", "settlement")
SIDEWAYS = _any(r"左右岸|上下游|[顺横]河|[径切纵横]向|水平|radial|tangential|horizontal|^[dδ][xyen]$", "sideways")
MOVEMENT_LAST = re.compile(rf"(?:{DISPLACEMENT.pattern})[量值]?$")
PRESSURE = _any(
    r"压力|渗压|扬压|测压|水头|水位|水压|pressure|piezo|uplift|^pz|water level|\bhead\b|ground water", "pressure"
)
FLOW = _any(r"流量|渗漏|渗流|量水堰|seepage|leak|flow|discharge", "flow")
FORCE = _any(r"轴力|应力|应变|锚索|拉力|倾角|force|strain|stress|\bload\b|tilt")
_DIRECTION = r"左右岸|上下游|[顺横]河|[径切竖纵横]向|水平|垂直|上游|下游|[南北东西]|方?向|" + _EDGE.format(
    r"radial|tangential|horizontal|vertical|upstream|downstream|north|east|[dδ]?[xyzh]|[ab] axis"
)
DIRECTION = _any(_DIRECTION)
# Words that describe a column without saying whose it is.
DESCRIPTIVE_WORDS = re.compile(
    "|".join(p.pattern for p in (EARLIER, RATE, CUMULATIVE, RAW, CHANGE, DISPLACEMENT, DIRECTION))
    + r"|本次|本期|变化|变量|水位|温度|[渗水]压|压力|水头|轴力|流量|埋深|"
    + r"数值|监测|观测|成果|实测|管口|[值量点]|(?<=[岸游向])ch\d|"
    + _EDGE.format("value|result|current|this|measured|water|level|temp|temperature|pressure|head|of|since|per|day")
)
DESCRIPTIVE = re.compile(DESCRIPTIVE_WORDS.pattern + r"|[\s/()]")
CODE = re.compile(r"(?!sheet|table|data)[a-z]{1,6} ?\d[\w .+′'#()]*|\d+[#号].*")
PERIOD = re.compile(
    r"(?<![A-Za-z\d+-])(?:(?:19|20)\d\d(?:[-._年 ]?\d\d?(?:[-._月]?\d\d?日?"
    r"|月份?)?|年度?)?|\d\d?月(?:\d\d?日?|份)?)(?![\d+])"
    r"|第?\d+[期次]|[一二三四五六七八九十]+月份?|^(?:sheet|工作表|tabelle|feuil|hoja) ?\d*$"
    r"|\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\b",
    re.IGNORECASE,
)


@lru_cache(maxsize=65536)
def split_unit(text: str) -> tuple[str, str]:
    """A heading without its unit, and the unit."""
    text = " ".join(text.split())
    unit = _BRACKETED.search(text) or _TRAILING.search(text)
    if not unit:
        return text, ""
    return (text[: unit.start()] + text[unit.end() :]).strip(), standard_unit(unit[1])


@lru_cache(maxsize=1024)
def standard_unit(unit: str) -> str:
    unit = normal(unit)
    if re.fullmatch(r"(?i)[mc]?m(?:/[a-z]+)?", unit):
        return unit.lower()
    if re.fullmatch(r"(?i)(?:deg|[°o]) ?c", unit):
        return "°C"
    if re.fullmatch(_ABOVE_DATUM, unit, re.IGNORECASE):
        return "m"
    if re.fullmatch(r"(?i)met(?:er|re)s?", unit):
        return "m"
    if spelt := {"feet": "ft", "inches": "in"}.get(unit.lower()):
        return spelt
    return {"毫米": "mm", "厘米": "cm", "米": "m", "摄氏度": "°C", "C": "°C", "F": "°F", "-": ""}.get(unit, unit)


@lru_cache(maxsize=65536)
def bare(text: str) -> str:
    """A heading in lower case, without its unit, its colon or the spaces between Chinese characters."""
    return _tidied(split_unit(text)[0])


@lru_cache(maxsize=65536)
def _tidied(name: str) -> str:
    """Cached apart from `bare`, which meets each heading both with its unit and without."""
    name = without_accents(normal(name).lower())
    name = " ".join(_WORD_BREAK.sub(" ", name).rstrip(": ").split())
    return _LOOSE.sub("", _SPACE_IN_CHINESE.sub("", name))


def heads(pattern: re.Pattern[str], text: str) -> bool:
    """Whether a heading, or one half of a split corner cell such as 时间/深度, is this word."""
    text = bare(text)
    if "/" not in text and "\\" not in text:
        return bool(pattern.fullmatch(text))
    return any(pattern.fullmatch(part.strip()) for part in (text, *re.split(r"[/\\]", text)))


@lru_cache(maxsize=65536)
def is_summary(text: str) -> bool:
    """Whether a label is that of a statistic or a limit. Max flood and 报警亭 only begin like one."""
    name = bare(text)
    last = [*SUMMARY.finditer(name)][-1:]
    return (
        bool(last) and not re.sub(_SUMMARY_TAIL, "", owner(name[last[0].end() :])) and not re.search("气温$|temp", name)
    )


def without_period(name: str) -> str:
    return PERIOD.sub("", name).strip(" -_()（）")


@lru_cache(maxsize=65536)
def plain_name(name: str) -> str:
    """A name without what typists vary: Ex_01 is EX-1. A mark between digits stays, since 1-12 is not 11-2."""
    name = _NAME_BREAKS.sub("-", normal(name).casefold().replace("'", "′"))
    return _LEADING_ZEROS.sub("", _NEEDLESS_DASH.sub("", name))


def is_time_heading(text: str) -> bool:
    return any(heads(pattern, text) for pattern in (DATE, ELAPSED, SURVEY))


@lru_cache(maxsize=65536)
def owner(text: str) -> str:
    """What is left of a heading without its descriptive words: whose column it is, if it says."""
    return DESCRIPTIVE.sub("", bare(text))


@lru_cache(maxsize=65536)
def attribute(text: str) -> str:
    """The key of ATTRIBUTES that this label announces, if any."""
    if not heads(_ANY_ATTRIBUTE, text):
        return ""
    return next(key for key, pattern in ATTRIBUTES.items() if heads(pattern, text))
