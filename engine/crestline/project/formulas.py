"""Formulas over a site's series, such as ([TC1-3] - [TC1-4]) / 30. Worked out node by node, they run no code."""

import ast
import re
import unicodedata
from collections.abc import Callable, Sequence

import numpy as np

from crestline.arrays import Floats
from crestline.errors import CrestlineError
from crestline.i18n import N_, msg
from crestline.site import Formula, Site

LONGEST = 400  # characters, without the names
_OPERATORS: dict[type, Callable[..., Floats]] = {
    ast.Add: np.add,
    ast.Sub: np.subtract,
    ast.Mult: np.multiply,
    ast.Div: np.divide,
    ast.Pow: np.power,
    ast.USub: np.negative,
    ast.UAdd: np.positive,
}
_FUNCTIONS: dict[tuple[str, int], Callable[..., Floats]] = {  # by name and number of arguments
    ("abs", 1): np.abs,
    ("sqrt", 1): np.sqrt,
    ("ln", 1): np.log,
    ("atan", 1): np.arctan,
    ("first", 1): lambda values: np.ravel(values)[:1],
    ("min", 2): np.minimum,
    ("max", 2): np.maximum,
}
_AS_TYPED = str.maketrans({"×": "*", "÷": "/", "−": "-", "^": "**", "²": "**2", "。": "."})

# For the window to offer. A and B stand for the selected points, and L and T for the level and the tailwater.
EXAMPLES = {
    N_("Difference"): "[A] - [B]",
    N_("Tilt, over 30 m"): "([A] - [B]) / 30",
    N_("Uplift coefficient, with the foundation at 80 m"): "([A] - max([T], 80)) / ([L] - max([T], 80))",
    N_("Pressure from a frequency"): "0.0005 * ([A]^2 - first([A])^2)",
    N_("Settlement in mm from an elevation in m"): "(first([A]) - [A]) * 1000",
}


def parsed(site: Site, text: str) -> Formula:
    """Each series is named by its label in square brackets."""
    ids = {series.label: series.id for series in site.series.values()}
    labels = "|".join(map(re.escape, sorted(ids, key=len, reverse=True)))
    sources: list[str] = []

    def numbered(match: re.Match[str]) -> str:
        if match[1] not in ids:
            raise CrestlineError(msg("The formula names {name}, but there is no such series.", name=match[1]))
        if ids[match[1]] not in sources:
            sources.append(ids[match[1]])
        return f"[{sources.index(ids[match[1]])}]"

    expression = re.sub(rf"[\[［【]({labels}|[^\]］】]*)[\]］】]", numbered, text.strip().removeprefix("="))
    formula = Formula(unicodedata.normalize("NFKC", expression.translate(_AS_TYPED)).strip(), tuple(sources))
    if not sources:
        raise CrestlineError(msg("Name at least one series in square brackets, as in [EX-1] - [EX-2]."))
    evaluated(formula, [np.ones(1)] * len(sources))
    return formula


def evaluated(formula: Formula, columns: Sequence[Floats]) -> Floats:
    """For a column of values from each source. Where the result is no number, it is not finite."""

    def value_of(node: ast.expr) -> Floats:
        match node:
            case ast.Constant(value=int() | float() as number) if not isinstance(number, bool):
                return np.array(float(number))
            case ast.List(elts=[ast.Constant(value=int() as place)]):
                return columns[place]
            case ast.UnaryOp(op=operator, operand=operand) if type(operator) in _OPERATORS:
                return _OPERATORS[type(operator)](value_of(operand))
            case ast.BinOp(left=left, op=operator, right=right) if type(operator) in _OPERATORS:
                return _OPERATORS[type(operator)](value_of(left), value_of(right))
            case ast.Call(func=ast.Name(id=name), args=given, keywords=[]) if (name.lower(), len(given)) in _FUNCTIONS:
                return _FUNCTIONS[name.lower(), len(given)](*map(value_of, given))
        raise SyntaxError

    if len(formula.expression) > LONGEST:
        raise CrestlineError(msg("A formula may have at most {n} characters.", n=LONGEST))
    try:
        with np.errstate(all="ignore"):
            return np.broadcast_to(value_of(ast.parse(formula.expression, mode="eval").body), len(columns[0]))
    except (SyntaxError, ValueError, OverflowError, RecursionError):
        allowed = ", ".join(name for name, _ in _FUNCTIONS)
        text = msg(
            "The formula cannot be read. It may hold [names], numbers, + - * / ^ ( ) and {names}.", names=allowed
        )
        raise CrestlineError(text) from None
