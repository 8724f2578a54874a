"""The texts that the source marks for translation."""

import ast
from pathlib import Path

ROOT = Path(__file__).parents[2]
# Where messages are made that end up in a project. An error of the second kind of place is only ever shown.
STORING = ("cleaning", "evaluation", "models", "monitoring", "statistics", "analysis/batch.py")
STORING_BUT_NOT_ERRORS = ("importing", "project", "site.py", "analysis/checking.py")


def marked(tree, markers=("tr", "msg", "N_")):
    calls = (node for node in ast.walk(tree) if isinstance(node, ast.Call) and getattr(node.func, "id", "") in markers)
    return {call.args[0].value for call in calls if isinstance(call.args[0], ast.Constant)}


def trees(place):
    return [ast.parse(path.read_text("utf-8")) for path in ([place] if place.is_file() else place.rglob("*.py"))]


def in_source(root=ROOT):
    return set().union(*(marked(tree) for folder in ("engine", "gui") for tree in trees(root / folder)))


def storable(root=ROOT):
    from crestline.instruments.registry import SPECIFICATIONS
    from crestline.models.registry import MODELS
    from crestline.presentation.register import CHOICES, TITLES

    texts = {model.label for model in MODELS.values()} & in_source(root)
    texts |= {text for specification in SPECIFICATIONS for text in (specification.normal, specification.inspection)}
    texts |= {*TITLES.values(), *(label for labels in CHOICES.values() for label in labels.values())}  # in the log
    for place in (*STORING, *STORING_BUT_NOT_ERRORS):
        for tree in trees(root / "engine/crestline" / place):
            for node in ast.walk(tree) if place in STORING_BUT_NOT_ERRORS else ():
                if isinstance(node, ast.Raise):
                    node.exc = None
            texts |= marked(tree, ("msg", "N_"))
    return texts - {model.tip for model in MODELS.values()}
