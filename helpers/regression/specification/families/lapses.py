"""Estimated lapse rates: their prior, their coordinates, and how they move the curve.

The data fix each cell's probability far better than they fix a lapse rate. So as a rate rises,
eta must move and spread out to keep those probabilities, along a narrow, bent ridge. `Ridge`
works out that movement, and the sampler's coordinates for the coefficients follow it.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from scipy.special import expit, log_ndtr

from helpers.regression.specification.families.base import Drift
from helpers.regression.specification.families.links import Link, inverse_mills_ratio, normal_ramp

LAPSE_PRIOR = 19  # Beta(1, 19), with a mean of 5%
LEAST_SPREAD = 0.05  # of eta, so that a ridge's two probabilities differ
HIGHEST = 0.999  # of the curve at a ridge's centre, for the same reason
SIDES = np.array([[-1.0], [1.0]])


class Rates(NamedTuple):
    """The rates (rates, points), from numbers t: -log(1 - rate) = unit * normal_ramp(t)."""

    values: np.ndarray
    t: np.ndarray
    unit: np.ndarray | float

    @classmethod
    def at(cls, t: np.ndarray, unit: np.ndarray | float) -> Self:
        return cls(-np.expm1(-unit * normal_ramp(t)), t, unit)

    def slopes(self) -> np.ndarray:
        """The slope of each rate in its t."""
        return (1 - self.values) * self.unit * np.exp(log_ndtr(self.t))

    def log_prior(self) -> np.ndarray:
        """The log of the prior, under which -log(1 - rate) is exponential, and of the Jacobian."""
        return (LAPSE_PRIOR * np.log1p(-self.values) + log_ndtr(self.t)).sum(axis=0)

    def chain_rule(self, by_values: np.ndarray) -> np.ndarray:
        """The gradient in t, with that of `log_prior`, from a gradient in the rates."""
        by_values = by_values - LAPSE_PRIOR / (1 - self.values)
        return by_values * self.slopes() + inverse_mills_ratio(self.t)


@dataclass(frozen=True, eq=False)
class Ridge:
    """The linear change in eta that holds two typical probabilities still as the asymptotes move.

    The asymptotes are given as two gaps: how far p stays above 0, and below 1.
    """

    link: Link
    gaps: tuple[float, float]  # at the estimate
    centre: float  # of the cells' etas there
    chances: np.ndarray  # (2, 1) p where eta is one SD below that centre, and one above
    slack: np.ndarray  # (2, 1) half the SE of each: an asymptote that close counts as reaching it

    @classmethod
    def through(
        cls, link: Link, gaps: tuple[float, float], eta: np.ndarray, weight: np.ndarray, trials: int
    ) -> Self:
        """The ridge through an estimate, in which each cell has a row of plausible etas."""
        height, farthest = 1 - sum(gaps), link.inverse(HIGHEST)
        weight = weight + np.finfo(float).tiny  # they can all underflow
        share, middle = weight / weight.sum(), eta.mean(axis=1)
        centre = np.clip(share @ middle, -farthest, farthest)
        spread = np.clip(np.sqrt(share @ (middle - centre) ** 2), LEAST_SPREAD, farthest / 2)
        typical = centre + spread * SIDES
        chances = gaps[0] + height * link.cdf(typical)
        in_a_cell = share @ eta.var(axis=1) * (height * link.pdf(typical)) ** 2
        in_half_the_trials = chances * (1 - chances) / (trials / 2)
        return cls(link, gaps, centre, chances, np.sqrt(in_a_cell + in_half_the_trials) / 2)

    @property
    def room(self) -> np.ndarray:
        """Roughly, the widest that each gap can be, as a column."""
        return np.array([self.chances[0], 1 - self.chances[1]])

    def drift(self, below: Any, above: Any) -> Drift:
        """The change from the estimate's gaps to these, with its slopes in the two gaps."""
        (low, high), (by_low, by_high) = self._etas(below, above)
        usual_low, usual_high = self._usual_etas
        stretch = (high - low) / (usual_high - usual_low)
        shift = (low + high - usual_low - usual_high) / 2 + self.centre * (1 - stretch)
        by_stretch = (by_high - by_low) / (usual_high - usual_low)
        by_shift = (by_low + by_high) / 2 - self.centre * by_stretch
        slopes = np.array([by_shift, by_stretch, 2 * by_stretch / stretch])
        return Drift(np.array([shift, stretch]), 2 * np.log(stretch), slopes)

    @cached_property
    def _usual_etas(self) -> np.ndarray:
        return self._etas(*self.gaps)[0]

    def _etas(self, below: Any, above: Any) -> tuple[np.ndarray, np.ndarray]:
        """The etas (2, points) that give the two probabilities, and their slopes (2, gaps, points).

        The curve's log-odds are the log of p's distance from the lower asymptote, less that from
        the upper. An asymptote can pass p, so arcsinh stands in for the log.
        """
        distances = np.stack(np.broadcast_arrays(self.chances - below, 1 - self.chances - above), 1)
        logs = np.arcsinh(distances / self.slack)
        curve = expit(logs[:, 0] - logs[:, 1])
        eta = self.link.inverse(curve)
        by_log_odds = curve * (1 - curve) / self.link.pdf(eta)
        return eta, SIDES * by_log_odds[:, None] / np.hypot(distances, self.slack)
