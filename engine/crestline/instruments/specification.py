"""What a kind of instrument declares about itself."""

import json
from dataclasses import asdict, dataclass
from enum import StrEnum
from typing import Literal

from crestline.site import Kind, Quantity, Role
from crestline.units import Amount


class RuleSet(StrEnum):
    LIMITS = "limits"  # the designer's, on value and rate
    REFERENCE = "reference"  # against a model frozen on a reference period


@dataclass(frozen=True, kw_only=True)
class BandRule:
    """How a model's held-out errors set the width of its band."""

    memory: float  # the share of the training part over which older errors lose their weight
    prior_errors: float  # how many independent errors the structural model's own spread is worth
    extra_freedom: int  # added to the degrees of freedom of Student's t
    least_scale: float = 1.0  # of a long-range band, against the structural model's own


@dataclass(frozen=True, kw_only=True)
class Specification:
    name: str  # never translated, and stored in project files

    # The points that it describes. None stands for any.
    site: Kind
    quantity: Quantity | None = None
    measure: str | None = None  # as `measures` names it
    words: str = ""  # a pattern that its name, group or headings match

    # What moves it.
    loads: tuple[Role, ...]  # each is used where the site has it
    needs: tuple[Role, ...]  # without these there is no model
    long_range: bool  # the loads alone predict it; otherwise only its own recent readings do
    cyclic: bool  # it comes back each year, so that a new extreme is news

    lowest: float | None = None  # nothing below this is predicted
    rests_at_zero: bool = False  # a run of zeros is what it reads while nothing happens
    runs_dry: bool = False  # it may rest at its lowest value without being stuck

    # Its models.
    terms: tuple[str, ...]  # by their names in `models.structural.terms`
    ageing: tuple[str, ...]  # likewise
    residuals: Literal["drifting", "walking"]  # see `models.structural.priors`
    baselines: tuple[str, ...]  # always scored
    blended: tuple[str, ...]  # the members of `auto`, beside any networks
    tree_rounds: int
    band: BandRule

    # Its checks and forecasts.
    rules: tuple[RuleSet, ...]
    widest_band: Amount | None = None  # half-width; a wider one hides a fault, unless the loads move it far more
    look_back_days: int  # an episode that ended this lately is still raised
    forecast_days: int

    # Its words.
    label: str
    normal: str  # what a normal status means
    inspection: str  # what to look for on site when it has moved
    reports: tuple[str, ...]  # the kinds that suit it, the usual one first

    @property
    def has_reference(self) -> bool:
        return RuleSet.REFERENCE in self.rules

    def as_text(self) -> str:
        """For a check to store, so that a later version can tell whether it would judge in the same way."""
        return json.dumps(asdict(self))
