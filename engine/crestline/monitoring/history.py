"""The alarm history. Entries are added and acknowledged, never removed."""

from dataclasses import replace
from datetime import datetime

from crestline.monitoring.results import Alarm, Overview, Status


def recorded(history: tuple[Alarm, ...], overview: Overview) -> tuple[Alarm, ...]:
    """The history with the overview's alarms, each reading once."""
    known = {(alarm.point_id, alarm.time) for alarm in history}
    return history + tuple(
        Alarm(
            a.point_id, a.label, a.time, a.value, a.unit, tuple(f.text for f in a.findings if f.status == Status.ALARM)
        )
        for a in overview.assessments
        if a.status == Status.ALARM and a.time and a.value is not None and (a.point_id, a.time) not in known
    )


def acknowledged(history: tuple[Alarm, ...], alarm: Alarm, note: str) -> tuple[Alarm, ...]:
    now = datetime.now().replace(microsecond=0)
    return tuple(replace(entry, acknowledged=now, note=note) if entry == alarm else entry for entry in history)
