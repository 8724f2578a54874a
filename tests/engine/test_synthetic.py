import numpy as np
import pytest

from crestline import synthetic
from crestline.analysis.opening import open_files
from crestline.site import Kind, Role
from crestline_resources import DEMOS


def test_a_seed_gives_one_site():
    first, again, other = (synthetic.dam(seed, points=2).site.points[0].readings.values for seed in (3, 3, 4))
    assert np.array_equal(first, again)
    assert not np.array_equal(first[:50], other[:50])


@pytest.mark.parametrize("every", [0.5, 7, 30])
def test_the_components_sum_to_the_readings(every):
    dam = synthetic.dam(1, points=5, years=4, every=every, faults=True)
    assert len(dam.site.points) == 5
    for point in dam.site.points:
        true = dam.truth[point.id]
        parts = true.water + true.temperature + true.ageing + true.noise + true.spikes + true.fault
        np.testing.assert_allclose(parts, point.readings.values, atol=1e-12)
        assert (np.diff(point.readings.times) > np.timedelta64(0, "s")).all()
        assert np.abs(true.spikes[true.outliers]).min() > 8 * true.noise.std()


def test_the_dam_has_a_gap_loads_beyond_its_readings_and_settling_creep():
    dam = synthetic.dam()
    times, true = dam.site.points[0].readings.times, dam.truth["EX-1"]
    assert np.diff(times).max() > 5 * np.median(np.diff(times))
    assert dam.site.loads_of(Role.LEVEL)[0].readings.times[-1] - times[-1] > np.timedelta64(120, "D")
    days = (times - times[0]) / np.timedelta64(1, "D")
    last_year = true.ageing[-1] - np.interp(days[-1] - 365.25, days, true.ageing)
    assert true.drift(times[-1]) == pytest.approx(last_year, rel=1e-3)
    assert 0 < true.drift(times[-1]) < true.drift(times[100])


def test_faults_touch_only_two_points_in_the_last_year():
    healthy, faulty = synthetic.dam(), synthetic.dam(faults=True)
    for before, after in zip(healthy.site.points, faulty.site.points, strict=True):
        changed = before.readings.times[before.readings.values != after.readings.values]
        assert bool(len(changed)) == (before.id in (faulty.drifting, faulty.stepped))
        assert (changed > before.readings.times[-1] - np.timedelta64(365, "D")).all()


def test_the_wall_bulges_deeper_as_the_pit_is_dug():
    pit = synthetic.pit()
    borehole = [point for point in pit.site.points if point.group == "CX-1"]
    movement = np.array([pit.truth[point.id].movement for point in borehole])
    early = np.searchsorted(borehole[0].readings.times, pit.stages[1])
    assert borehole[movement[:, early].argmax()].depth == 4
    assert borehole[movement[:, -1].argmax()].depth >= 10


@pytest.mark.parametrize("kind", Kind)
def test_the_demo_workbook_reads_back_as_generated(kind):
    made, read = synthetic.demo(kind), open_files([DEMOS[kind]]).site
    loads = [load for load in read.loads if load.role != Role.DEPTH]
    assert [load.role for load in loads] == [load.role for load in made.loads]
    assert [(stage.day, stage.note) for stage in read.stages] == [(stage.day, stage.note) for stage in made.stages]
    for ours, theirs in zip((*made.points, *made.loads), (*read.points, *loads), strict=True):
        assert np.array_equal(ours.readings.times, theirs.readings.times)
        assert np.array_equal(ours.readings.values, theirs.readings.values)
        assert ours.unit == theirs.unit
    for ours, theirs in zip(made.points, read.points, strict=True):
        for detail in ("label", "group", "chainage", "elevation", "depth"):
            assert getattr(ours, detail) == getattr(theirs, detail)
