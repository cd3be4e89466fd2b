"""The likelihood of confidence, as a family for the regression core. Its eta is logit mu."""

from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, Self

import numpy as np
from scipy.special import digamma, expit, gammaln, logit, polygamma

from helpers.inputs.question import Question
from helpers.regression.specification.cells import Cells, Values
from helpers.regression.specification.families import Drift, Family, Logistic
from helpers.regression.specification.families.distributional import Distributional
from helpers.regression.specification.formula import Term

CUT_SD = 3  # of the normal prior on a cut point
MOST_PHI = 1e7  # far past this, differences of log-gamma lose their digits


@dataclass(frozen=True, eq=False, kw_only=True)
class BetaFamily(Family):
    """Values c ~ Beta(2 mu phi, 2 (1 - mu) phi), as in Ferrari and Cribari-Neto (2004).

    The auxiliary parameters are log phi at the centre of the balanced codes, whose prior is
    Normal(0, 1), and then the coefficients of its predictors. The likelihood needs three numbers
    from a cell: how many values lie inside (0, 1), and their sums of log c and log(1 - c).
    """

    inside: np.ndarray
    log_c: np.ndarray
    log_rest: np.ndarray
    phi: Distributional
    where_from: str  # which ratings these are, for a refusal

    unit: ClassVar[str] = "rating"
    response_scale: ClassVar[str] = "mean confidence"

    @classmethod
    def of(
        cls,
        cells: Cells,
        c: np.ndarray,
        rest: np.ndarray,
        rows: np.ndarray,
        where_from: str,
        phi_terms: tuple[Term, ...] = (),
    ) -> Self:
        """Collapse the values in some rows. ``rest`` is 1 - c, perhaps to more digits."""
        inside = rows & (c > 0) & (rest > 0)
        log_c, log_rest = (np.log(x, where=inside, out=np.zeros(len(x))) for x in (c, rest))
        return cls(
            trials=cells.total(rows),
            inside=cells.total(inside),
            log_c=cells.total(log_c),
            log_rest=cells.total(log_rest),
            phi=Distributional.of("phi", phi_terms, cells, cells.total(np.ones(len(c)))),
            where_from=where_from,
        )

    @property
    def _slopes(self) -> slice:
        """Where the coefficients of log phi are among the auxiliary parameters."""
        return slice(1, 1 + self.phi.design.shape[1])

    # For the sampler.

    @property
    def names(self) -> list[str]:
        return ["log_phi", *self.phi.names]

    def start(self) -> np.ndarray:
        return np.clip((self.log_c - self.log_rest) / (self.inside + 1), *logit([0.05, 0.95]))

    def natural(self, auxiliary: np.ndarray) -> np.ndarray:
        """Log phi moves to the reference, and its coefficients to the standard coding."""
        natural = auxiliary.copy()
        natural[self._slopes] = self.phi.standard(auxiliary[self._slopes])
        natural[0] += self.phi.log_at_reference(natural[self._slopes].T)
        return natural

    def _shapes(self, eta: np.ndarray, auxiliary: np.ndarray) -> tuple[np.ndarray, ...]:
        """The Beta's two shapes, and their sum, which has one row if phi has no predictors."""
        log_phi = auxiliary[:1]
        if self.phi.terms:
            log_phi = log_phi + self.phi.design @ auxiliary[self._slopes]
        total, odds = 2 * np.exp(log_phi), np.exp(eta)
        b = total / (1 + odds)
        return b * odds, b, total

    def log_likelihood(self, eta: np.ndarray, auxiliary: np.ndarray) -> np.ndarray:
        a, b, total = self._shapes(eta, auxiliary)
        normaliser = self.inside @ (gammaln(total) - gammaln(a) - gammaln(b))
        prior = self.phi.log_prior(auxiliary[self._slopes]) - auxiliary[0] ** 2 / 2
        value = self.log_c @ a + self.log_rest @ b + normaliser + prior
        # Out there the sum is rounding error, which a search for the mode could take for a peak.
        return np.where(total.max(axis=0, initial=0) < 1e13, value, -np.inf)

    def score(self, eta: np.ndarray, auxiliary: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        a, b, total = self._shapes(eta, auxiliary)
        count, shared = self.inside[:, None], digamma(total)
        by_log_a = a * (self.log_c[:, None] + count * (shared - digamma(a)))
        by_log_b = b * (self.log_rest[:, None] + count * (shared - digamma(b)))
        by_log_phi = by_log_a + by_log_b
        by_centre = by_log_phi.sum(axis=0) - auxiliary[0]
        by_slopes = self.phi.score(auxiliary[self._slopes], by_log_phi)
        return (by_log_a * b - by_log_b * a) / total, np.vstack([by_centre, by_slopes])

    def weight(self, eta: np.ndarray, auxiliary: np.ndarray) -> np.ndarray:
        a, b, total = self._shapes(eta, auxiliary)
        return self.inside[:, None] * (polygamma(1, a) + polygamma(1, b)) * (a * b / total) ** 2

    def drift(self, auxiliary: np.ndarray) -> Drift:
        """The weights grow as phi + 2, or nearly. That makes a funnel when ratings are few."""
        slopes = np.zeros((3, *auxiliary.shape))
        slopes[2, 0] = -expit(auxiliary[0] - np.log(2))
        return Drift(log_dispersion=-np.logaddexp(auxiliary[0], np.log(2)), slopes=slopes)

    def check(self, auxiliary: np.ndarray) -> None:
        # With n equal values the likelihood grows as phi ** (n / 2), and only the prior stops it.
        log_phi = auxiliary[0, 0] + self.phi.design @ auxiliary[self._slopes, 0]
        if (log_phi[self.inside > 0] > np.log(MOST_PHI)).any():
            raise Question(
                f"The {int(self.inside.sum()):,} ratings {self.where_from} are all but equal, "
                "given any predictors, and a Beta distribution cannot shrink to one point. Use an "
                "ordinal model (chapter 16).",
                in_code="For that, use fit_ordinal.",
            )

    # For draws.

    def reported(
        self, coefficients: dict[str, np.ndarray], auxiliary: np.ndarray
    ) -> dict[str, np.ndarray]:
        as_sampled = dict(zip(self.names, np.moveaxis(auxiliary, -1, 0), strict=True))
        return coefficients | as_sampled | self.phi.reported(auxiliary[..., self._slopes])

    @property
    def responses(self) -> list[str]:
        return ["mean confidence"]

    def mean(self, eta: np.ndarray, auxiliary: np.ndarray, values: Values) -> np.ndarray:
        return expit(eta)[..., None]

    def precision(self, auxiliary: np.ndarray, values: Values, rows: int) -> np.ndarray:
        """Phi in some rows, as (draws, rows)."""
        log_ratio = self.phi.log_ratio(auxiliary[:, self._slopes], values, rows)
        return np.exp(auxiliary[:, :1] + log_ratio)

    def is_constant_within(self, index: np.ndarray) -> bool:
        """Equal ratings are left to `check`."""
        return False

    # In words.

    @property
    def description(self) -> str:
        return "beta regression"

    @property
    def parameter_descriptions(self) -> dict[str, str]:
        return {"log_phi": "the log precision"} | self.phi.descriptions

    @property
    def prior_descriptions(self) -> list[str]:
        return ["Normal(0, 1) for the log precision", *self.phi.prior_descriptions]


class OrderedBeta(BetaFamily):
    """The end, c = 1, with probability logistic(eta - cut); otherwise a Beta (Kubinec 2023).

    The cut point is the last auxiliary parameter.
    """

    @property
    def names(self) -> list[str]:
        return [*super().names, "cut"]

    @cached_property
    def ends(self) -> Logistic:
        return Logistic(successes=self.trials - self.inside, trials=self.trials)

    def log_likelihood(self, eta: np.ndarray, auxiliary: np.ndarray) -> np.ndarray:
        cut = auxiliary[-1]
        ends = self.ends.log_likelihood(eta - cut, auxiliary[:0]) - (cut / CUT_SD) ** 2 / 2
        return super().log_likelihood(eta, auxiliary) + ends

    def score(self, eta: np.ndarray, auxiliary: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        cut = auxiliary[-1]
        by_eta, by_phi = super().score(eta, auxiliary)
        residual, _ = self.ends.score(eta - cut, auxiliary[:0])
        by_cut = -residual.sum(axis=0) - cut / CUT_SD**2
        return by_eta + residual, np.vstack([by_phi, by_cut])

    def weight(self, eta: np.ndarray, auxiliary: np.ndarray) -> np.ndarray:
        return super().weight(eta, auxiliary) + self.ends.weight(eta - auxiliary[-1], auxiliary[:0])

    @property
    def description(self) -> str:
        return "ordered beta regression"

    @property
    def parameter_descriptions(self) -> dict[str, str]:
        return super().parameter_descriptions | {"cut": "the cut point"}

    @property
    def prior_descriptions(self) -> list[str]:
        return [*super().prior_descriptions, f"Normal(0, {CUT_SD}) for the cut point"]
