"""The cumulative family, for ratings on a few ordered points (McCullagh 1980).

    P(rating <= point k) = F((c[k] - eta) / s)

A rating is a latent value, centred on eta with spread s, cut at the thresholds c.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress, pairwise
from typing import ClassVar, NamedTuple, Self

import numpy as np
from scipy import sparse

from helpers.inputs.spelling import quoted
from helpers.regression.specification.cells import Values
from helpers.regression.specification.families.base import Family
from helpers.regression.specification.families.distributional import Distributional
from helpers.regression.specification.families.links import Link
from helpers.regression.specification.families.thresholds import Thresholds
from helpers.regression.specification.formula import Term
from helpers.regression.specification.priors import DF, FIXED_SCALE

TINY = np.finfo(float).tiny


class Answers(NamedTuple):
    """The answers that occur in each cell, and the edges beside them: all the likelihood needs.

    An edge is one threshold in one cell. Both lists run cell by cell, lowest first.
    """

    times: np.ndarray  # how often each answer was given
    lower: np.ndarray  # each answer's edges. -2 and -1 stand for minus and plus infinity
    upper: np.ndarray
    cell: np.ndarray  # of each edge
    threshold: np.ndarray
    below: np.ndarray  # each edge's answers. -1 stands for one that nobody gave
    above: np.ndarray
    by_cell: sparse.csr_array  # (cells, edges) adds up the edges of each cell
    by_threshold: np.ndarray  # (thresholds, edges) adds up the edges of each threshold

    @classmethod
    def of(cls, counts: np.ndarray) -> Self:
        """From the counts (cells, points) of cells that all hold ratings."""
        given = counts > 0
        needed = given[:, :-1] | given[:, 1:]
        answer = np.where(given, given.cumsum().reshape(given.shape) - 1, -1)
        edge = needed.cumsum().reshape(needed.shape) - 1
        edge = np.pad(edge, [(0, 0), (1, 1)], constant_values=(-2, -1))
        cell, threshold = needed.nonzero()
        return cls(
            times=counts[given],
            lower=edge[:, :-1][given],
            upper=edge[:, 1:][given],
            cell=cell,
            threshold=threshold,
            below=answer[:, :-1][needed],
            above=answer[:, 1:][needed],
            by_cell=sparse.eye_array(len(counts), format="csc")[:, cell].tocsr(),
            by_threshold=np.eye(needed.shape[1])[:, threshold],
        )


@dataclass(frozen=True, eq=False, kw_only=True)
class Cumulative(Family):
    """Counts ~ Multinomial(trials, the probabilities between neighbouring thresholds).

    The auxiliary parameters are the gaps between thresholds, and then the coefficients of log s.
    """

    counts: np.ndarray  # (cells, points)
    points: tuple[str, ...]  # those that someone used, lowest first
    unused: tuple[str, ...]
    thresholds: Thresholds
    spread: Distributional

    unit: ClassVar[str] = "rating"
    response_scale: ClassVar[str] = "share"
    has_intercept: ClassVar[bool] = False

    @classmethod
    def of(cls, counts: np.ndarray, points: list[str], link: Link, spread: Distributional) -> Self:
        """The family for counts (cells, points). A point that nobody used gets no threshold, as
        in R's ordinal: the data would push it against its neighbour, or off to infinity."""
        used = counts.sum(axis=0) > 0
        if used.sum() < 2:  # a simulated study can be like this, and then only the prior is left
            used[[0, -1]] = True
        return cls(
            counts=counts[:, used].astype(float),
            trials=counts.sum(axis=1, dtype=float),
            link=link,
            points=tuple(compress(points, used)),
            unused=tuple(compress(points, ~used)),
            thresholds=Thresholds.for_counts(counts.sum(axis=0)[used], link),
            spread=spread,
        )

    def _split(self, auxiliary: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Along the first axis: what belongs to the gaps, and what to the spread."""
        return auxiliary[: len(self.thresholds)], auxiliary[len(self.thresholds) :]

    def _shares(self, z: np.ndarray) -> np.ndarray:
        """The probability of each point, from standardised thresholds along the last axis."""
        tails = np.empty((*z.shape[:-1], z.shape[-1] + 2))
        tails[..., 0], tails[..., 1:-1], tails[..., -1] = -0.0, _signed_tail(self.link, z), 0.0
        return _between(tails[..., :-1], tails[..., 1:])

    # For the sampler.

    @property
    def names(self) -> list[str]:
        return [f"gap[{point}]" for point in self.points[1:-1]] + self.spread.names

    @cached_property
    def _answers(self) -> Answers:
        return Answers.of(self.counts)

    def start(self) -> np.ndarray:
        pooled = self.counts.sum(axis=0) + 0.5
        latent = self.link.inverse((pooled.cumsum() - pooled / 2) / pooled.sum())
        return self.thresholds.pooled_intercept + self.counts @ latent / (self.trials + 1)

    def natural(self, auxiliary: np.ndarray) -> np.ndarray:
        x, gamma = self._split(auxiliary)
        return np.vstack([self.thresholds.gaps(x), self.spread.standard(gamma)])

    def _at_edges(self, eta: np.ndarray, auxiliary: np.ndarray) -> tuple[np.ndarray, ...]:
        """Each edge's z = (c - eta) / s and 1 / s, and the probability of each answer."""
        answers, (x, gamma) = self._answers, self._split(auxiliary)
        z = self.thresholds.offsets(x).take(answers.threshold, 0) - eta.take(answers.cell, 0)
        precision = np.ones((1, 1))
        if len(gamma):
            precision = np.exp(-self.spread.design @ gamma).take(answers.cell, 0)
            z *= precision
        tails = np.empty((len(z) + 2, z.shape[1]))
        tails[:-2], tails[-2], tails[-1] = _signed_tail(self.link, z), -0.0, 0.0
        return z, precision, _between(tails.take(answers.lower, 0), tails.take(answers.upper, 0))

    def log_likelihood(self, eta: np.ndarray, auxiliary: np.ndarray) -> np.ndarray:
        x, gamma = self._split(auxiliary)
        *_, probability = self._at_edges(eta, auxiliary)
        total = self._answers.times @ np.log(probability, out=probability)
        return total + self.thresholds.log_jacobian(x) + self.spread.log_prior(gamma)

    def score(self, eta: np.ndarray, auxiliary: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        answers, (x, gamma) = self._answers, self._split(auxiliary)
        z, precision, probability = self._at_edges(eta, auxiliary)
        by_probability = np.zeros((len(probability) + 1, z.shape[1]))
        np.divide(answers.times[:, None], probability, out=by_probability[:-1])
        # Raising an edge moves probability from the answer above it to the answer below.
        by_z = by_probability.take(answers.below, 0) - by_probability.take(answers.above, 0)
        by_z *= self.link.pdf(z)
        by_gamma = gamma
        if len(gamma):
            by_gamma = self.spread.score(gamma, -(answers.by_cell @ (by_z * z)))
            by_z *= precision
        by_x = self.thresholds.chain_rule(x, answers.by_threshold @ by_z)
        by_x += self.thresholds.log_jacobian_gradient(x)
        return -(answers.by_cell @ by_z), np.vstack([by_x, by_gamma])

    def weight(self, eta: np.ndarray, auxiliary: np.ndarray) -> np.ndarray:
        x, gamma = self._split(auxiliary)
        precision = np.exp(-self.spread.design @ gamma)
        z = (self.thresholds.offsets(x).T - eta[..., None]) * precision[..., None]
        slopes = np.diff(self.link.pdf(z), prepend=0, append=0)
        information = (slopes**2 / np.maximum(self._shares(z), TINY)).sum(axis=-1)
        return self.trials[:, None] * information * precision**2

    def intercept_prior(self, intercept: np.ndarray, auxiliary: np.ndarray) -> np.ndarray:
        return self.thresholds.log_prior(intercept, self._split(auxiliary)[0])

    def intercept_prior_score(
        self, intercept: np.ndarray, auxiliary: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        x, gamma = self._split(auxiliary)
        by_intercept, by_x = self.thresholds.log_prior_gradient(intercept, x)
        return by_intercept, np.vstack([by_x, np.zeros_like(gamma)])

    # For draws.

    def _split_draws(self, auxiliary: np.ndarray) -> list[np.ndarray]:
        """Along the last axis: the gaps, and the coefficients of the spread."""
        return np.split(auxiliary, [len(self.thresholds)], axis=-1)

    def rescaled(self, auxiliary: np.ndarray) -> tuple[np.ndarray | None, np.ndarray]:
        """The unit is the spread at the reference."""
        if not self.spread.terms:
            return None, auxiliary
        gaps, gamma = self._split_draws(auxiliary)
        unit = np.exp(self.spread.log_at_reference(gamma))[..., None]
        return unit, np.concatenate([gaps / unit, gamma], axis=-1)

    @property
    def _threshold_names(self) -> list[str]:
        return [f"threshold[{low}|{high}]" for low, high in pairwise(self.points)]

    def reported(
        self, coefficients: dict[str, np.ndarray], auxiliary: np.ndarray
    ) -> dict[str, np.ndarray]:
        gaps, gamma = self._split_draws(auxiliary)
        effects = dict(coefficients)
        thresholds = gaps @ self.thresholds.to_offsets.T - effects.pop("Intercept")[..., None]
        named = dict(zip(self._threshold_names, np.moveaxis(thresholds, -1, 0), strict=True))
        return effects | named | self.spread.reported(gamma) | {"threshold": thresholds}

    @property
    def responses(self) -> list[str]:
        return list(self.points)

    def mean(self, eta: np.ndarray, auxiliary: np.ndarray, values: Values) -> np.ndarray:
        gaps, gamma = self._split_draws(auxiliary)
        z = (gaps @ self.thresholds.to_offsets.T)[:, None] - eta[..., None]
        if self.spread.terms:
            z *= np.exp(-self.spread.log_ratio(gamma, values, eta.shape[1]))[..., None]
        return self._shares(z)

    @property
    def totals(self) -> np.ndarray:
        return self.counts

    def with_totals(self, totals: np.ndarray, trials: np.ndarray) -> Self:
        """Points that these totals leave empty are dropped, as they are from a user's data."""
        if not totals.any():  # a design that has no data yet
            return replace(self, counts=totals.astype(float), trials=trials.astype(float))
        return self.of(totals, self.responses, self.link, self.spread)

    def outcomes(self, totals: np.ndarray, trials: np.ndarray) -> np.ndarray:
        return totals

    def log_probabilities(
        self, eta: np.ndarray, auxiliary: np.ndarray, values: Values
    ) -> np.ndarray:
        return np.log(np.maximum(self.mean(eta, auxiliary, values), TINY))

    def simulate(
        self, trials: np.ndarray, response: np.ndarray, rng: np.random.Generator
    ) -> np.ndarray:
        return rng.multinomial(trials.astype(np.int64), response)

    def sample_prior(
        self, intercept: np.ndarray, rng: np.random.Generator
    ) -> tuple[np.ndarray, np.ndarray]:
        intercept, gaps = self.thresholds.sample_prior(len(intercept), rng)
        gamma = self.spread.standard(self.spread.sample_prior(len(intercept), rng))
        return intercept, np.vstack([gaps, gamma])

    def separation_constraints(self, X: np.ndarray) -> np.ndarray:
        """No edge may move towards an answer beside it. The intercept moves the first threshold,
        and each of the others has a column of its own."""
        if self.counts[:, [0, -1]].all():
            return X[:0]
        answers = self._answers
        edges = np.hstack([-X[answers.cell], answers.by_threshold[1:].T])
        return np.vstack([edges[answers.below >= 0], -edges[answers.above >= 0]])

    # In words.

    @property
    def description(self) -> str:
        return f"ordinal {self.link.model} regression"

    @property
    def scale(self) -> str:
        return f"latent {self.link.name}"

    @property
    def has_odds_ratios(self) -> bool:
        return self.link.name == "logit" and not self.spread.terms

    @property
    def extreme(self) -> str:
        return "rated no lower, or no higher, than all the rest"

    @property
    def spread_terms(self) -> tuple[Term, ...]:
        return self.spread.terms

    @property
    def parameter_descriptions(self) -> dict[str, str]:
        between = [f"the threshold between {low} and {high}" for low, high in pairwise(self.points)]
        return dict(zip(self._threshold_names, between, strict=True)) | self.spread.descriptions

    @property
    def prior_descriptions(self) -> list[str]:
        thresholds = f"Student t({DF}, 0, {FIXED_SCALE}) for each threshold"
        return [thresholds, *self.spread.prior_descriptions]

    @property
    def notes(self) -> list[str]:
        notes = [f"The answers run from {self.points[0]!r} up to {self.points[-1]!r}."]
        if self.unused:
            notes.append(f"Nobody answered {quoted(self.unused, 8)}, which the model leaves out.")
        if self.spread.terms:
            notes.append(
                f"The spread depends on {self.spread.formula}, and its value at "
                f"{self.spread.reference} is the unit of the latent scale."
            )
        return notes


def _signed_tail(link: Link, z: np.ndarray) -> np.ndarray:
    """The smaller of F(z) and 1 - F(z), with the sign of z. Unlike F, it keeps its digits in both
    tails. It is -0.0 at minus infinity and 0.0 at plus infinity."""
    return np.copysign(link.cdf(-np.abs(z)), z)


def _between(lower: np.ndarray, upper: np.ndarray) -> np.ndarray:
    """F(upper z) - F(lower z), from their signed tails. Across zero, it is 1 less both tails."""
    return lower - upper + (np.signbit(lower) != np.signbit(upper))
