"""The binomial family, with or without guessing and lapses."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np
from scipy.special import expit

from helpers.arguments import as_probability, is_finite, shown
from helpers.regression.specification.cells import Values
from helpers.regression.specification.families.base import Drift, Family
from helpers.regression.specification.families.lapses import LAPSE_PRIOR, Rates, Ridge
from helpers.regression.specification.families.links import link_named, normal_average
from helpers.text import listed, percent

FARTHEST = 35  # the largest eta at which the score and the weights are worked out
HIGH_GUESS = 2.0  # at a lapse rate, in prior means
ROOM = 4  # a lapse rate's unit is at most its room over this, so that its edge at 0 is gentle


@dataclass(frozen=True, eq=False, kw_only=True)
class Binomial(Family):
    """successes ~ Binomial(trials, p), where p runs from a lower to an upper asymptote.

        p = guess + (1 - guess) (1 - lapse) F(eta)     with a known guessing rate
        p = floor + (1 - floor - lapse) F(eta)         without one

    A floor or a lapse of None is estimated (Wichmann and Hill 2001).
    """

    successes: np.ndarray
    guess: float = 0.0
    floor: float | None = 0.0
    lapse: float | None = 0.0
    ridge: Ridge | None = None  # of the estimated rates, once `recentred`

    unit: ClassVar[str] = "trial"
    response_scale: ClassVar[str] = "probability"

    @cached_property
    def failures(self) -> np.ndarray:
        return self.trials - self.successes

    @property
    def has_asymptotes(self) -> bool:
        """Whether guessing or lapses keep p from being F(eta) itself."""
        return (self.guess, self.floor, self.lapse) != (0, 0, 0)

    def _gaps(self, rates: Any) -> tuple[Any, Any]:
        """How far p stays above 0 and below 1, given the estimated rates along the first axis."""
        floor = rates[0] if self.floor is None else self.floor
        lapse = rates[-1] if self.lapse is None else self.lapse
        return self.guess + floor, (1 - self.guess) * lapse

    def _log_chances(self, eta: np.ndarray, rates: Any) -> tuple[np.ndarray, np.ndarray]:
        """The logs of p and of 1 - p."""
        below, above = self._gaps(rates)
        height = 1 - below - above

        def log_chance(gap: Any, x: np.ndarray) -> np.ndarray:
            if np.any(gap):
                return np.log(gap + height * self.link.cdf(x))
            return np.log(height) + self.link.log_cdf(x)  # F itself may underflow

        return log_chance(below, eta), log_chance(above, -eta)

    # For the sampler.

    @property
    def names(self) -> list[str]:
        return [name for name in ("floor", "lapse") if getattr(self, name) is None]

    def start(self) -> np.ndarray:
        rate = (self.successes + 0.5) / (self.trials + 1)
        if self.has_asymptotes:
            rate = np.clip((rate - self.guess) / (1 - self.guess), 0.1, 0.9)
        return self.link.inverse(rate)

    def start_auxiliary(self, is_mixed: bool) -> np.ndarray:
        """The data may allow many lapse rates. Coordinates fitted at a low one make a funnel for
        the random effects, and those fitted at a high one make a narrow neck for the fixed ones."""
        return np.full((len(self.names), 1), HIGH_GUESS if is_mixed else 0.0)

    @property
    def _is_estimated(self) -> list[bool]:
        """Whether each of `_gaps` has an estimated rate."""
        return [self.floor is None, self.lapse is None]

    @cached_property
    def _gap_slopes(self) -> np.ndarray:
        """The slope (gaps, rates) of each of `_gaps` in each estimated rate."""
        return np.diag([1, 1 - self.guess])[:, self._is_estimated]

    @cached_property
    def _unit(self) -> np.ndarray | float:
        """The ``unit`` of `Rates`: the prior's mean, or less if the data leave little room."""
        if self.ridge is None:
            return 1 / LAPSE_PRIOR
        room = self.ridge.room[self._is_estimated]
        return np.minimum(room / ROOM, 1 / LAPSE_PRIOR)

    def recentred(self, eta: np.ndarray, auxiliary: np.ndarray) -> tuple[Self, np.ndarray]:
        if not self.names:
            return self, auxiliary
        rates, weight = self.natural(auxiliary), self.weight(eta, auxiliary).mean(axis=1)
        ridge = Ridge.through(self.link, self._gaps(rates[:, 0]), eta, weight, self.trials.sum())
        family = replace(self, ridge=ridge)
        return family, rates / family._unit

    def drift(self, auxiliary: np.ndarray) -> Drift:
        if self.ridge is None:
            return Drift()
        rates = Rates.at(auxiliary, self._unit)
        drift = self.ridge.drift(*self._gaps(rates.values))
        return drift._replace(slopes=self._gap_slopes.T @ drift.slopes * rates.slopes())

    def _curves(self, eta: np.ndarray) -> tuple[np.ndarray, ...]:
        """F(eta), F(-eta) and the slope of F, with eta held to where none of them underflows."""
        return self.link.curves(np.clip(eta, -FARTHEST, FARTHEST))

    def natural(self, auxiliary: np.ndarray) -> np.ndarray:
        return Rates.at(auxiliary, self._unit).values if self.names else auxiliary

    def log_likelihood(self, eta: np.ndarray, auxiliary: np.ndarray) -> np.ndarray:
        values, prior = auxiliary, np.zeros(1)
        if self.names:
            rates = Rates.at(auxiliary, self._unit)
            values, prior = rates.values, rates.log_prior()
        yes, no = self._log_chances(eta, values)
        return self.successes @ yes + self.failures @ no + prior

    def score(self, eta: np.ndarray, auxiliary: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        rising, falling, slope = self._curves(eta)
        rates = Rates.at(auxiliary, self._unit) if self.names else None
        below, above = self._gaps(auxiliary if rates is None else rates.values)
        height = 1 - below - above
        by_p = self.successes[:, None] / (below + height * rising)
        by_p -= self.failures[:, None] / (above + height * falling)
        by_eta = by_p * height * slope
        if rates is None:
            return by_eta, auxiliary
        by_gaps = [np.einsum("ik,ik->k", by_p, falling), -np.einsum("ik,ik->k", by_p, rising)]
        return by_eta, rates.chain_rule(self._gap_slopes.T @ by_gaps)

    def weight(self, eta: np.ndarray, auxiliary: np.ndarray) -> np.ndarray:
        rising, falling, slope = self._curves(eta)
        below, above = self._gaps(self.natural(auxiliary))
        height = 1 - below - above
        by_yes, by_no = slope / (below + height * rising), slope / (above + height * falling)
        return self.trials[:, None] * height**2 * by_yes * by_no

    # For draws.

    def reported(
        self, coefficients: dict[str, np.ndarray], auxiliary: np.ndarray
    ) -> dict[str, np.ndarray]:
        return coefficients | dict(zip(self.names, np.moveaxis(auxiliary, -1, 0), strict=True))

    @property
    def responses(self) -> list[str]:
        return ["probability"]

    def _between_asymptotes(self, curve: np.ndarray, auxiliary: np.ndarray) -> np.ndarray:
        below, above = self._gaps(auxiliary.T[..., None])
        return (below + (1 - below - above) * curve)[..., None]

    def mean(self, eta: np.ndarray, auxiliary: np.ndarray, values: Values) -> np.ndarray:
        return self._between_asymptotes(self.link.cdf(eta), auxiliary)

    def population_average(
        self, eta: np.ndarray, variance: np.ndarray, auxiliary: np.ndarray, values: Values
    ) -> tuple[np.ndarray, np.ndarray]:
        """Eta is the link of the averaged curve, so it gives marginal log odds ratios."""
        curve = normal_average(self.link.cdf, eta, variance)
        marginal = self.link.inverse(curve.clip(1e-300, 1 - 1e-16))
        return marginal, self._between_asymptotes(curve, auxiliary)

    @property
    def totals(self) -> np.ndarray:
        return self.successes[:, None]

    def with_totals(self, totals: np.ndarray, trials: np.ndarray) -> Self:
        return replace(self, successes=totals[:, 0].astype(float), trials=trials.astype(float))

    def outcomes(self, totals: np.ndarray, trials: np.ndarray) -> np.ndarray:
        return np.concatenate([trials[:, None] - totals, totals], axis=-1)

    def log_probabilities(
        self, eta: np.ndarray, auxiliary: np.ndarray, values: Values
    ) -> np.ndarray:
        yes, no = self._log_chances(eta, auxiliary.T[..., None])
        return np.stack([no, yes], axis=-1)

    def simulate(
        self, trials: np.ndarray, response: np.ndarray, rng: np.random.Generator
    ) -> np.ndarray:
        return rng.binomial(trials.astype(np.int64)[:, None], response)

    def sample_prior(
        self, intercept: np.ndarray, rng: np.random.Generator
    ) -> tuple[np.ndarray, np.ndarray]:
        return intercept, rng.beta(1, LAPSE_PRIOR, (len(self.names), len(intercept)))

    def separation_constraints(self, X: np.ndarray) -> np.ndarray:
        """No cell above the lower asymptote may go down, and none below the upper one may go up."""
        below, above = self._gaps([0])
        rate = self.successes / self.trials
        above_lowest, below_highest = rate > below, rate < 1 - above
        if (above_lowest & below_highest).all():
            return X[:0]
        return np.vstack([X[above_lowest], -X[below_highest]])

    # In words.

    @property
    def extreme(self) -> str:
        if self.has_asymptotes:
            return "at or past the lowest or highest rate that the model allows"
        return "all successes or all failures"

    @property
    def description(self) -> str:
        model = f"{self.link.model} regression"
        if not self.has_asymptotes:
            return model
        if self.floor == self.lapse and not self.guess:
            return f"{model} with {_rate_in_words('lapse rate', self.lapse)} at each end"
        rates = []
        if self.guess:
            rates.append(_rate_in_words("guessing rate", self.guess))
        if self.floor != 0:
            rates.append(_rate_in_words("floor", self.floor))
        if self.lapse != 0:
            rates.append(_rate_in_words("lapse rate", self.lapse))
        return f"{model} with {listed(rates)}"

    @property
    def has_odds_ratios(self) -> bool:
        return self.link.name == "logit" and not self.has_asymptotes

    @property
    def parameter_descriptions(self) -> dict[str, str]:
        end = "" if self.guess else " at the high end"
        words = {"floor": "the lapse rate at the low end", "lapse": f"the lapse rate{end}"}
        return {name: words[name] for name in self.names}

    def parameter_in_prose(self, mean: float, low: float, high: float) -> str:
        return f"{percent(mean)} ({percent(low)} to {percent(high)})"

    @property
    def prior_descriptions(self) -> list[str]:
        if not self.names:
            return []
        which = "each" if len(self.names) > 1 else "the"
        return [f"Beta(1, {LAPSE_PRIOR}) for {which} lapse rate"]

    @property
    def notes(self) -> list[str]:
        if not self.has_asymptotes:
            return []
        causes = "guessing and lapses" if self.guess else "lapses"
        return [
            f"The {self.scale} scale is that of the curve before {causes}; probabilities include "
            "them."
        ]

    def eta_at_chance(self, chance: float) -> float:
        chance = as_probability(chance, "chance")
        if self.guess:
            raise ValueError(
                f"With guess={self.guess:g} the model already holds that nobody does worse than "
                "chance, which it puts at minus infinity. To test against chance, fit the model "
                "without guess=."
            )
        if self.names:
            raise ValueError(
                "With estimated lapses, no one value of the intercept stands for chance. To test "
                "against chance, fit the model without lapse=, or give lapse= a number."
            )
        below, above = self._gaps(None)
        if not below < chance < 1 - above:
            raise ValueError(
                f"chance={chance:g} is outside the rates that these lapses allow, {below:g} to "
                f"{1 - above:g}. Fit the model without lapse=."
            )
        return float(self.link.inverse((chance - below) / (1 - below - above)))


class Logistic(Binomial):
    """The usual case, p = logistic(eta), whose formulas are short enough to be much faster."""

    def log_likelihood(self, eta: np.ndarray, auxiliary: np.ndarray) -> np.ndarray:
        # k eta - n log(1 + exp(eta)), in a form that cannot overflow. This is the hottest loop.
        size = np.abs(eta)
        total = (self.successes - self.trials / 2) @ eta - self.trials @ size / 2
        np.exp(np.negative(size, out=size), out=size)
        size += 1
        return total - self.trials @ np.log(size, out=size)

    def score(self, eta: np.ndarray, auxiliary: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        residual = np.tanh(eta / 2)  # k - n p, as p = (1 + tanh(eta / 2)) / 2
        residual *= self.trials[:, None] / -2
        residual += (self.successes - self.trials / 2)[:, None]
        return residual, auxiliary

    def weight(self, eta: np.ndarray, auxiliary: np.ndarray) -> np.ndarray:
        return self.trials[:, None] * expit(eta) * expit(-eta)


def binomial(
    successes: np.ndarray, trials: np.ndarray, link: Any = "logit", guess: Any = 0, lapse: Any = 0
) -> Binomial:
    """The family that ``fit_logistic``'s options ask for."""
    link = link_named(link)
    _check_guess(guess, successes.sum(), trials.sum())
    floor, lapse = _lapse_rates(lapse, guess)
    is_plain = link.name == "logit" and (guess, floor, lapse) == (0, 0, 0)
    kind = Logistic if is_plain else Binomial
    return kind(
        successes=successes, trials=trials, link=link, guess=float(guess), floor=floor, lapse=lapse
    )


def _check_guess(guess: Any, successes: float, trials: float) -> None:
    if not is_finite(guess) or not 0 <= guess < 1:
        raise ValueError(
            f"guess is {shown(guess)}. Give the chance of a lucky guess, from 0 to below 1, such "
            "as 0.25 with four alternatives."
        )
    if successes < trials * guess - 5 * np.sqrt(trials * guess * (1 - guess)):
        raise ValueError(
            f"guess={guess:g} is the lowest possible rate, but the outcome's is "
            f"{successes / trials:.3g}. Check the guessing rate, and that the outcome counts "
            "correct answers and not errors."
        )


def _lapse_rates(lapse: Any, guess: float) -> tuple[float | None, float | None]:
    """The floor and the lapse rate that ``lapse=`` asks for. None is to be estimated."""
    is_pair = isinstance(lapse, tuple | list) and len(lapse) == 2
    if is_pair and guess:
        raise ValueError(
            f"lapse={lapse!r} sets both ends, but guess={guess:g} has set the low one. With "
            "guess=, give lapse= one rate, or 'estimate'."
        )
    ends = lapse if is_pair else (0 if guess else lapse, lapse)
    known = [end for end in ends if not (isinstance(end, str) and end == "estimate")]
    if not all(is_finite(end) and end >= 0 for end in known) or sum(known) >= 1:
        raise ValueError(
            f"lapse is {shown(lapse)}. Give 'estimate', a rate such as 0.02, or a pair (low end, "
            "high end). The rates at the two ends must add up to less than 1."
        )
    floor, top = (None if isinstance(end, str) else float(end) for end in ends)
    return floor, top


def _rate_in_words(name: str, rate: float | None) -> str:
    return f"an estimated {name}" if rate is None else f"a {name} of {rate:g}"
