"""What the regression core asks of a family."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, fields, replace
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from helpers.regression.specification.cells import Values
from helpers.regression.specification.families.distributional import Distributional
from helpers.regression.specification.families.links import LOGIT, Link, normal_average
from helpers.regression.specification.formula import Term
from helpers.text import in_prose


class Drift(NamedTuple):
    """Roughly how the auxiliary parameters change what the data say about each eta.

    An estimate y becomes ``line[0] + line[1] * y``, and its variance is in proportion to the
    dispersion. This only guides the sampler's coordinates.
    """

    line: np.ndarray = np.array([[0.0], [1.0]])  # (2, points)
    log_dispersion: Any = 0.0
    slopes: np.ndarray | None = None  # of those three in each parameter: (3, parameters, points)


@dataclass(frozen=True, eq=False, kw_only=True)
class Family(ABC):
    """The data, as arrays with one row for each cell, and their likelihood.

    A family may have auxiliary parameters, such as a lapse rate or thresholds. Methods for the
    sampler take them unbounded, as (parameters, points), with eta as (cells, points); zero is a
    fair first guess at each. Methods for draws take them on their natural scale, as
    (draws, parameters), with eta as (draws, rows) and the predictors' ``values`` in those rows.
    """

    trials: np.ndarray
    link: Link = LOGIT

    unit: ClassVar[str]  # what one observation is called
    response_scale: ClassVar[str]  # what `mean` gives
    # Whether the design matrix's first column is reported as an intercept. If not, it is still
    # there, and locates the auxiliary parameters.
    has_intercept: ClassVar[bool] = True

    def where(self, cells: np.ndarray) -> Self:
        """The same family with the data of some of the cells."""
        taken: dict[str, Any] = {}
        for field in fields(self):
            value = getattr(self, field.name)
            if isinstance(value, np.ndarray):
                taken[field.name] = value[cells]
            elif isinstance(value, Distributional):
                taken[field.name] = value.where(cells)
        return replace(self, **taken)

    # For the sampler.

    @property
    @abstractmethod
    def names(self) -> list[str]:
        """The auxiliary parameters that are sampled."""

    @abstractmethod
    def start(self) -> np.ndarray:
        """A rough guess at each cell's eta."""

    def start_auxiliary(self, is_mixed: bool) -> np.ndarray:
        """A rough guess at the auxiliary parameters, as a column."""
        return np.zeros((len(self.names), 1))

    @abstractmethod
    def log_likelihood(self, eta: np.ndarray, auxiliary: np.ndarray) -> np.ndarray:
        """The sum over the cells, plus the log prior of the auxiliary parameters."""

    @abstractmethod
    def score(self, eta: np.ndarray, auxiliary: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The gradient of `log_likelihood` in eta, and in the auxiliary parameters."""

    @abstractmethod
    def weight(self, eta: np.ndarray, auxiliary: np.ndarray) -> np.ndarray:
        """The Fisher information about each eta: the weights of iterated least squares."""

    @property
    def has_asymptotes(self) -> bool:
        """Whether every outcome stays possible however far eta goes in some direction."""
        return False

    def intercept_prior(self, intercept: np.ndarray, auxiliary: np.ndarray) -> Any:
        """What to add to the log prior, where it joins the balanced intercept to ``auxiliary``."""
        return 0.0

    def intercept_prior_score(
        self, intercept: np.ndarray, auxiliary: np.ndarray
    ) -> tuple[Any, Any]:
        """The gradient of `intercept_prior` in the intercept, and in the auxiliary parameters."""
        return 0.0, 0.0

    def drift(self, auxiliary: np.ndarray) -> Drift:
        """What these auxiliary parameters do to the estimate at which it was `recentred`."""
        return Drift()

    def recentred(self, eta: np.ndarray, auxiliary: np.ndarray) -> tuple[Self, np.ndarray]:
        """The family with its auxiliary parameters in coordinates that suit this estimate, and the
        estimate in them. The columns of eta are some plausible values in each cell."""
        return self, auxiliary

    def check(self, auxiliary: np.ndarray) -> None:  # noqa: B027
        """Refuse the data if this estimate of the auxiliary parameters shows them to be unfit."""

    @abstractmethod
    def natural(self, auxiliary: np.ndarray) -> np.ndarray:
        """The auxiliary parameters on their natural scale, still as (parameters, points)."""

    # For draws.

    def rescaled(self, auxiliary: np.ndarray) -> tuple[np.ndarray | None, np.ndarray]:
        """The unit (..., 1) in which to report eta, if it is not 1, and ``auxiliary`` in it."""
        return None, auxiliary

    @abstractmethod
    def reported(
        self, coefficients: dict[str, np.ndarray], auxiliary: np.ndarray
    ) -> dict[str, np.ndarray]:
        """The fixed effects and the auxiliary parameters, by name, as a user sees them."""

    @property
    @abstractmethod
    def responses(self) -> list[str]:
        """The names of the quantities that `mean` gives."""

    @abstractmethod
    def mean(self, eta: np.ndarray, auxiliary: np.ndarray, values: Values) -> np.ndarray:
        """The expected responses, as (draws, rows, responses)."""

    def population_average(
        self, eta: np.ndarray, variance: np.ndarray, auxiliary: np.ndarray, values: Values
    ) -> tuple[np.ndarray, np.ndarray]:
        """Eta and `mean`, averaged over random effects that add this variance to eta."""
        return eta, normal_average(lambda x: self.mean(x, auxiliary, values), eta, variance)

    # For outcomes that can be counted. A rating on a slider cannot, and `ChocoFit` has its own
    # simulation and cross-validation.

    @property
    def totals(self) -> np.ndarray:
        """The observed sums (cells, responses). Divided by the trials they estimate `mean`."""
        raise NotImplementedError

    def with_totals(self, totals: np.ndarray, trials: np.ndarray) -> Self:
        """The same family with other data in the same cells."""
        raise NotImplementedError

    def outcomes(self, totals: np.ndarray, trials: np.ndarray) -> np.ndarray:
        """The count of each outcome, lowest first, as (..., rows, outcomes)."""
        raise NotImplementedError

    def log_probabilities(
        self, eta: np.ndarray, auxiliary: np.ndarray, values: Values
    ) -> np.ndarray:
        """The log probability of each outcome, lowest first, as (draws, rows, outcomes)."""
        raise NotImplementedError

    def simulate(
        self, trials: np.ndarray, response: np.ndarray, rng: np.random.Generator
    ) -> np.ndarray:
        """Random totals, in the shape (..., rows, responses) of the expected responses."""
        raise NotImplementedError

    def sample_prior(
        self, intercept: np.ndarray, rng: np.random.Generator
    ) -> tuple[np.ndarray, np.ndarray]:
        """Prior draws of the balanced intercept and of the natural (parameters, draws), given
        draws of the intercept from the core's prior."""
        raise NotImplementedError

    def is_constant_within(self, index: np.ndarray) -> bool:
        """Whether the outcome differs between the levels in ``index``, and never within one."""
        counts = self.outcomes(self.totals, self.trials)
        occurs = np.array([np.bincount(index, column) > 0 for column in counts.T])
        return occurs.any(axis=1).sum() > 1 and occurs.sum(axis=0).max() == 1

    def separation_constraints(self, X: np.ndarray) -> np.ndarray:
        """A matrix A such that the likelihood never falls along a direction d with A d >= 0.

        Its first columns are those of the design matrix X, and any others are for auxiliary
        parameters. It has no rows if separation is impossible.
        """
        return X[:0]

    # In words.

    @property
    @abstractmethod
    def description(self) -> str:
        """The kind of model, such as "logistic regression"."""

    @property
    def scale(self) -> str:
        """What eta is called."""
        return self.link.scale

    @property
    def has_odds_ratios(self) -> bool:
        """Whether the exponential of a difference in eta is an odds ratio."""
        return False

    @property
    def extreme(self) -> str:
        """What separated data look like."""
        return "all at one end of the scale"

    @property
    def spread_terms(self) -> tuple[Term, ...] | None:
        """The terms of ``spread=``, or None if the family has no such option."""
        return None

    @property
    @abstractmethod
    def parameter_descriptions(self) -> dict[str, str]:
        """Each scalar that `reported` adds to the fixed effects, in words."""

    def parameter_in_prose(self, mean: float, low: float, high: float) -> str:
        """The estimate and interval of one of those parameters."""
        return in_prose(mean, low, high)

    @property
    @abstractmethod
    def prior_descriptions(self) -> list[str]:
        """The priors of those parameters, each with what it is for."""

    @property
    def notes(self) -> list[str]:
        """What a reader must know to read the numbers."""
        return []

    def eta_at_chance(self, chance: float) -> float:
        """The eta at which the probability of a success is ``chance``."""
        raise ValueError(
            f"A rating has no chance level, so chance={chance:g} means nothing here. To test the "
            "share above some point, make that a column and use fit_logistic."
        )
