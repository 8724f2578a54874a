"""The dates up to which a site's networks learn.

Each point has its own split, and no network that serves it may have seen any point's reading from after that. So a
site has a network for each of a few dates. A fit takes the latest that it may, and its read-out sees the rest.
"""

from bisect import bisect_right
from collections.abc import Iterable, Mapping

from crestline.statistics.record import Record
from crestline.statistics.splits import validation_stretches

# The least share of the site's time up to a fit's last reading that its network has seen.
FINAL_SHARE = 0.75
VALIDATION_SHARE = 0.5


def vintages_of(records: Mapping[str, Record]) -> dict[str, tuple[float, ...]]:
    """For each point's training record, the last day of the network for each of its folds. Only dates decide."""
    start = min(float(record.days[0]) for record in records.values())
    ends = {}
    for key, record in records.items():
        sizes = [*(n_fit for n_fit, _ in validation_stretches(len(record))), len(record)]
        ends[key] = [float(record.days[size - 1]) for size in sizes]
    dates: list[float] = []

    def serve(needs: Iterable[float], share: float) -> None:
        for need in sorted(needs):
            place = bisect_right(dates, need)
            if place == 0 or dates[place - 1] - start < share * (need - start):
                dates.insert(place, need)

    serve((own[-1] for own in ends.values()), FINAL_SHARE)
    serve((end for own in ends.values() for end in own[:-1]), VALIDATION_SHARE)
    return {key: tuple(dates[bisect_right(dates, end) - 1] for end in own) for key, own in ends.items()}
