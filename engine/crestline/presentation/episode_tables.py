"""The alarm history, as tables."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from crestline.i18n import tr
from crestline.monitoring.results import HANDLING_LABELS, RULE_LABELS, Episode, Handling, Rule, Signature
from crestline.presentation.formats import fixed, reading_digits, sentences
from crestline.presentation.table import Row, Table, columns
from crestline.site import Site


def _handling(episode: Episode) -> str:
    if episode.handling == Handling.NOT_RAISED and episode.ongoing:
        return tr("Fading, and not raised")
    if episode.handling == Handling.NOT_RAISED and episode.brief:
        return tr("Brief, and came back")
    return tr(HANDLING_LABELS[episode.handling])


def signature_text(signature: Signature) -> str:
    name = signature.name or tr("Not recorded")
    values = {"date": signature.time.date(), "name": name, "note": signature.note}
    if signature.closes:
        return tr("Closed on {date} by {name}: {note}", **values)
    return tr("Acknowledged on {date} by {name}: {note}", **values)


def episode_table(episodes: Iterable[Episode]) -> Table:
    rows: list[Row] = [
        (
            episode.label,
            _handling(episode),
            episode.start,
            tr("Ongoing") if episode.ongoing else episode.end,
            episode.peak_time,
            tr(RULE_LABELS[episode.rule]),
            fixed(episode.peak, reading_digits(episode.unit, episode.peak)),
            episode.unit,
            sentences(episode.reasons),
            "\n".join(map(signature_text, episode.signatures)),
        )
        for episode in episodes
    ]
    heads = columns(
        "unit note",
        point=tr("Point"),
        handling=tr("Handling"),
        start=tr("From"),
        end=tr("To"),
        peak_time=tr("Peak on"),
        rule=tr("Peak of"),
        peak=tr("Peak"),
        unit=tr("Unit"),
        reason=tr("At the peak"),
        note=tr("What was found or done"),
    )
    return Table(tr("Alarm history"), heads, rows)


def by_borehole(episodes: Sequence[Episode], boreholes: Mapping[str, str]) -> list[Episode]:
    """One episode for the depths of a borehole that broke a rule together: the worst, from the first to the last.

    `episodes` are in order of their starts, and `boreholes` gives each depth's borehole by point id.
    """
    joined: list[Episode] = []
    latest: dict[object, int] = {}  # the place in `joined`
    for episode in episodes:
        notes = tuple(signature.note for signature in episode.signatures)
        key = boreholes.get(episode.point_id), episode.rule, episode.handling, notes
        place = latest.get(key) if episode.point_id in boreholes else None
        if place is None or joined[place].end < episode.start:
            latest[key] = len(joined)
            joined.append(episode)
            continue
        before = joined[place]
        worst = max(before, episode, key=lambda breach: abs(breach.peak))
        ongoing = before.ongoing or episode.ongoing
        joined[place] = replace(worst, start=before.start, end=max(before.end, episode.end), ongoing=ongoing)
    return joined


def by_instrument(site: Site, episodes: Iterable[Episode]) -> list[list[Episode]]:
    """The depths of a borehole that are handled alike go together. Any other episode stands alone."""
    together: dict[object, list[Episode]] = {}
    for episode in episodes:
        name = site.borehole_of.get(episode.point_id)
        together.setdefault((name, episode.handling, episode.signatures) if name else episode, []).append(episode)
    return list(together.values())


def as_one(site: Site, episodes: Sequence[Episode]) -> Episode:
    """Of one borehole: the worst, a limit on size before a rate, from the first breach to the last."""
    worst = max(episodes, key=lambda episode: (episode.rule == Rule.LIMIT, abs(episode.peak)))
    if len(episodes) == 1:
        return worst
    depths = {episode.point_id for episode in episodes}
    label = tr("{borehole} (depths: {n})", borehole=site.point(worst.point_id).group, n=len(depths))
    start = min(episode.start for episode in episodes)
    end = max(episode.end for episode in episodes)
    return replace(worst, label=label, start=start, end=end, ongoing=any(episode.ongoing for episode in episodes))


def standing_table(site: Site, episodes: Iterable[Episode]) -> Table:
    waiting = by_instrument(site, (episode for episode in episodes if episode.handling == Handling.OPEN))
    table = episode_table(as_one(site, together) for together in waiting).only("point", "start", "end", "reason")
    return replace(table, title=tr("Alarms that are not acknowledged"))
