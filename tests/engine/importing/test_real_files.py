import csv

import pytest

from crestline.site import Role


def test_gravity_dam(real_data, read):
    site = read(real_data / "raw" / "gravity-dam.xlsx").site
    readings = site.point("EX1-4").readings
    assert (len(site.points), len(readings)) == (26 + 18 + 18, 304)
    assert readings.values[-1] == pytest.approx(14.408926, abs=1e-6)
    assert [len(site.point(name).readings) for name in ("EX3-4", "EX3-4′")] == [300, 300]
    assert site.loads_of(Role.LEVEL)[0].readings.values[-1] == 149.42


def test_arch_dam(real_data, read):
    site = read(real_data / "raw" / "arch-dam.xlsx").site
    assert len(site.points) == 6 and len(site.loads_of(Role.TEMPERATURE)) == 2


def test_pit_agrees_with_its_tidy_copy(real_data, read):
    site = read(real_data / "raw" / "pit-inclinometers.xls").site
    with (real_data / "tidy" / "wall.csv").open() as file:
        rows = list(csv.DictReader(file))
    for name in list(rows[0])[1:]:
        assert site.point(name).readings.values.tolist() == pytest.approx(
            [float(r[name]) for r in rows if r[name]], abs=1e-3
        )


def test_tunnel(real_data, read):
    site = read(real_data / "raw" / "tunnel-sections.xlsx").site
    assert len(site.points) == 62 * 6 and {point.unit for point in site.points} == {"mm"}
    assert str(max(point.readings.times[-1] for point in site.points)) < "2023-06"
