"""Which specification a point gets, and that nothing else asks what kind of site it is on."""

import ast
from dataclasses import replace

import pytest

from crestline.analysis.checking import check
from crestline.instruments.registry import SPECIFICATIONS, specification_of, usual_specification
from crestline.models.registry import MODELS, suits
from crestline.models.structural.terms import TERMS
from crestline.site import Kind, Quantity
from engine.sites import pit_of, series
from engine.texts import ROOT

# The first defines the kinds, and the last makes a site of each.
MAY_NAME_A_KIND = ("engine/crestline/site.py", "engine/crestline/instruments/", "engine/crestline/synthetic.py")


@pytest.mark.parametrize(
    ("kind", "details", "expected"),
    [
        (Kind.DAM, {}, "concrete-displacement"),
        (Kind.DAM, {"quantity": Quantity.PRESSURE}, "piezometer"),
        (Kind.DAM, {"quantity": Quantity.FLOW}, "seepage"),
        (Kind.DAM, {"group": "测缝计"}, "joint"),
        (Kind.DAM, {"name": "Anchor force", "quantity": Quantity.OTHER}, "concrete-displacement"),
        (Kind.PIT, {}, "pit-movement"),
        (Kind.PIT, {"quantity": Quantity.PRESSURE}, "groundwater"),
        (Kind.PIT, {"name": "支撑轴力", "quantity": Quantity.OTHER}, "force"),
    ],
)
def test_a_point_gets_the_specification_of_what_it_measures(kind, details, expected):
    point = series([0, 1], **details)
    assert specification_of(replace(pit_of(point), kind=kind), point).name == expected


@pytest.mark.parametrize("specification", SPECIFICATIONS, ids=lambda specification: specification.name)
def test_a_specification_names_only_what_exists(specification):
    assert [one.name for one in SPECIFICATIONS].count(specification.name) == 1
    assert set(specification.needs) <= set(specification.loads)
    assert all(TERMS[name].part != "ageing" for name in specification.terms)
    assert all(TERMS[name].part == "ageing" for name in specification.ageing)
    models = (*specification.baselines, *specification.blended)
    assert all(name in MODELS and suits(name, specification.loads) for name in models)
    assert "structural" in specification.blended and "last-value" in specification.baselines


@pytest.mark.parametrize("kind", Kind)
def test_the_usual_specification_fits_any_point(kind):
    usual = usual_specification(kind)
    assert (usual.site, usual.quantity, usual.measure) == (kind, None, None)


def test_a_check_is_outdated_once_its_specification_has_changed():
    overview = check(pit_of(series([0, 1, 2])))
    assert list(overview.specifications) == ["pit-movement"] and not overview.is_outdated
    other = replace(usual_specification(Kind.PIT), look_back_days=1)
    assert replace(overview, specifications={other.name: other.as_text()}).is_outdated


def names_a_kind(node):
    if isinstance(node, ast.Attribute):
        return node.attr in Kind.__members__
    if isinstance(node, ast.Compare | ast.MatchValue):
        return any(isinstance(part, ast.Constant) and part.value in list(Kind) for part in ast.walk(node))
    return False


def test_only_the_specifications_ask_whether_a_site_is_a_dam_or_a_pit():
    asking = [
        f"{name}:{node.lineno}"
        for folder in ("engine", "gui")
        for path in (ROOT / folder).rglob("*.py")
        if not (name := path.relative_to(ROOT).as_posix()).startswith(MAY_NAME_A_KIND)
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if names_a_kind(node)
    ]
    assert asking == []
    assert all(names_a_kind(ast.parse(text).body[0].value) for text in ("Kind.DAM", "site.kind == 'pit'"))
