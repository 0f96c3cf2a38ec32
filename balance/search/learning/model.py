"""Every response at once: what the trials say about any design, and how sure that is."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import scipy

from balance.search.learning.regression import Surface, fit
from balance.search.learning.responses import Floats, Response
from balance.search.learning.terms import Basis, amounts_of
from balance.search.racing import Observation, Trial
from balance.space.knobs import Knob, Point

FEWEST_TRIALS = 3  # that say something about a response
DRAWS = 24
# A design is a success only if confirmation could show it: this many of its standard errors, at
# the most games that it plays, must fit inside the band.
MARGIN_ERRORS = 3.0
WIDEST_MARGIN = 0.8  # of half the band


@dataclass(frozen=True)
class Fitted:
    response: Response
    surface: Surface
    low: float  # the band, less the margin
    high: float


class Model:
    """A fit of every response, most exact near `centre`. It depends on its arguments alone."""

    def __init__(
        self,
        knobs: Sequence[Knob],
        responses: Sequence[Response],
        trials: Sequence[Trial],
        centre: Point,
        most_games: int,
        seed: int,
        draws: int = DRAWS,
    ) -> None:
        points = np.array([trial.point for trial in trials])
        self.centre = centre
        self.basis = Basis(knobs, [amounts_of(knob) for knob in knobs], centre, points)
        levels = self.basis.levels(points)
        games = np.array([trial.observed.games for trial in trials])
        rng = np.random.default_rng([seed, len(trials)])
        self.fitted = []
        for response in responses:
            values, errors = _read(response, [trial.observed for trial in trials])
            known = np.isfinite(errors)
            if known.sum() >= FEWEST_TRIALS:
                values, errors = values[known], errors[known]
                surface = fit(self.basis, levels[known], values, errors, response, draws, rng)
                band = _narrowed(response, values, errors * np.sqrt(games[known] / most_games))
                self.fitted.append(Fitted(response, surface, *band))

    def chances(self, points: Sequence[Point], observed: Sequence[Observation]) -> Floats:
        """The chance that each design could be confirmed, given its own games too."""
        levels, chances = self.basis.levels(np.array(points)), np.ones(len(points))
        for each in self.fitted:
            predicted = each.surface.predictions(levels)
            prior = predicted.var(axis=1) + each.surface.misfit_variances(levels)
            values, errors = _read(each.response, observed)
            trust = prior / (prior + errors**2)
            mean = (1 - trust) * predicted.mean(axis=1) + trust * values
            spread = np.sqrt(prior * (1 - trust))
            # A figure that is known exactly is inside the band if it is on an edge.
            room = np.array([each.high - mean, mean - each.low]) + 1e-9
            inside = scipy.special.ndtr(room / (spread + 1e-12)).sum(axis=0) - 1
            chances *= inside.clip(0)
        return chances.round(6) * [not each.miss for each in observed]


def _read(response: Response, observed: Sequence[Observation]) -> tuple[Floats, Floats]:
    values, errors = np.array([response.read(each) for each in observed]).T
    return values, errors


def _narrowed(response: Response, values: Floats, final_errors: Floats) -> tuple[float, float]:
    """A band, less the errors that confirmation would have, going by the trials nearest to it."""
    low, high = response.band
    outside = np.maximum(0, np.maximum(low - values, values - high))
    error = float(np.median(final_errors[outside <= np.median(outside)]))
    margin = min(MARGIN_ERRORS * error, WIDEST_MARGIN * (high - low) / 2)
    return low + margin, high - margin
