"""The exact log posterior of a model, in coordinates where it is nearly a standard normal.

    log posterior = log likelihood(eta) + log prior(beta) + log prior(Sigma) + log Normal(u | Sigma)

That is `Density.log_density`. The rest of this file only changes the coordinates, for speed.

A random effect's spread depends on Sigma, which makes the funnel that stalls samplers (chapter 09).
So each coefficient is written as (its approximate mean) + (its approximate SD) * z, both worked
out afresh from Sigma and the coefficients before it. With no data that is the non-centred form,
and with plenty it is the centred one. It is the partial non-centring of Papaspiliopoulos, Roberts
and Sköld (2007, "A general framework for the parametrization of hierarchical models"), and the
dynamic rescaling of Kleppe (2019). The means and SDs also follow the family's `Drift`. The
Jacobian is included, so nothing is approximated.

A point holds z for the fixed effects, the auxiliary parameters, the numbers behind each Sigma,
and then z for the random effects. Points are columns.
"""

from typing import Any, NamedTuple

import numpy as np

from helpers.regression.inference.approximation import Conditional, Design
from helpers.regression.inference.covariance import Covariance, inverse_root, times, transposed
from helpers.regression.inference.fixed_scaling import FixedEffects, FixedScaling
from helpers.regression.inference.sites import estimate, widen
from helpers.regression.specification.families import Drift
from helpers.regression.specification.model import Model


class RandomEffects(NamedTuple):
    """One factor's random effects u = W' (mean + noise), and the steps on the way to them."""

    u: np.ndarray  # (q, levels, points)
    covariance: Covariance
    W: np.ndarray  # (q, q, levels, points) W' W is a level's approximate covariance
    mean: np.ndarray
    noise: np.ndarray

    @property
    def squares(self) -> np.ndarray:
        """The sum of u u' over the levels."""
        return np.einsum("ajk,bjk->abk", self.u, self.u)


class ModelState(NamedTuple):
    """The model's parameters at some points."""

    eta: np.ndarray
    auxiliary: np.ndarray
    drift: Drift
    dispersion: Any  # how much noisier the data are than where they were approximated
    fixed: FixedEffects
    random: list[RandomEffects]


class Density:
    """The log posterior and its gradient, for the sampler."""

    def __init__(self, model: Model) -> None:
        design = Design(model)
        found, auxiliary = estimate(design)
        self.model, self.matrix, self.transpose = model, design.matrix, design.matrix.T
        self.p, self.scaling = len(found.mean), FixedScaling(design, found)
        self.factors = [widen(design, found, auxiliary, i) for i in range(len(design.groupings))]
        # Each factor's evidence from an estimate of 1 for every eta, and from the actual ones.
        self.scores = [
            np.hstack([factor.coupling[:, : self.p] @ design.constant, factor.score])
            for factor in self.factors
        ]
        self.family, auxiliary = design.family.recentred(design.plausible_eta(found), auxiliary)
        self.to_intercept = model.fixed.to_balanced[0] @ model.prior.basis
        self.usual_dispersion = self.family.drift(auxiliary).log_dispersion

        self.auxiliary = slice(self.p, self.p + len(auxiliary))
        self.head, self.places = self.auxiliary.stop, []  # where each Sigma is in a point
        for grouping in design.groupings:
            size = grouping.shape[0] + len(grouping.pairs[0])
            self.places.append(slice(self.head, self.head + size))
            self.head += size
        self.units = [_unit(factor) for factor in found.conditionals]
        effects = self.matrix.shape[1] - self.p
        self.start = np.zeros(self.head + effects)
        self.start[self.auxiliary] = auxiliary[:, 0]
        for factor, unit, place in zip(found.conditionals, self.units, self.places, strict=True):
            self.start[place][: len(unit)] = (np.log1p(_scaled_sd(factor)) / unit)[:, 0]

    def log_density(self, x: np.ndarray) -> np.ndarray:
        """The log of likelihood times prior times Jacobian, up to a constant."""
        at = self.unpack(x)
        total = self.family.log_likelihood(at.eta, at.auxiliary)
        total += self.model.prior.log_density(at.fixed.beta)
        total += self.family.intercept_prior(self.to_intercept @ at.fixed.beta, at.auxiliary)
        for effects in at.random:  # their prior, and then their Jacobian
            total += effects.covariance.log_density(effects.squares)
            total += np.log(np.einsum("aajk->ajk", effects.W).prod(axis=0)).sum(axis=0)
        # The rest of the Jacobian: how far a step in z moves the coefficients.
        total += (len(x) - self.head) / 2 * np.log(at.dispersion)
        return total + at.fixed.log_jacobian()

    def unpack(self, x: np.ndarray) -> ModelState:
        """From z to the coefficients, factor by factor."""
        auxiliary = x[self.auxiliary]
        drift = self.family.drift(auxiliary)
        dispersion = np.exp(drift.log_dispersion - self.usual_dispersion)
        covariances = [
            Covariance(factor.grouping, unit, x[place])
            for factor, unit, place in zip(self.factors, self.units, self.places, strict=True)
        ]
        sigma = np.concatenate([x[:0], *(covariance.sigma for covariance in covariances)])
        fixed = self.scaling.locate(x[: self.p], sigma, drift.line, dispersion)
        coefficients = np.empty((self.matrix.shape[1], x.shape[1]))
        coefficients[: self.p] = fixed.beta
        random = []
        for factor, score, covariance in zip(self.factors, self.scores, covariances, strict=True):
            shape, z = (*factor.grouping.shape, -1), x[self._place(factor)]
            z = z * np.sqrt(dispersion) if np.ndim(dispersion) else z
            noise = (z if factor.mixing is None else factor.mixing @ z).reshape(shape)
            prior = covariance.precision * dispersion
            W = inverse_root(factor.information[..., None], prior[:, :, None])
            evidence = score @ drift.line - factor.coupling @ coefficients[: factor.rows.start]
            mean = np.einsum("abjk,bjk->ajk", W, evidence.reshape(shape))
            u = coefficients[factor.rows].reshape(shape)
            np.einsum("abjk,ajk->bjk", W, mean + noise, out=u)
            random.append(RandomEffects(u, covariance, W, mean, noise))
        return ModelState(self.matrix @ coefficients, auxiliary, drift, dispersion, fixed, random)

    def parameters(self, x: np.ndarray) -> np.ndarray:
        """What is kept of each point: the model's parameters, and then its random effects, all in
        the standard coding."""
        at = self.unpack(x)
        head = [self.model.prior.basis @ at.fixed.beta, self.family.natural(at.auxiliary)]
        by_grouping, rest = {effects.covariance.grouping: effects for effects in at.random}, []
        for grouping in self.model.groupings:
            basis, effects = grouping.prior.basis, by_grouping[grouping]
            head.append(sds_and_correlations(basis, effects.covariance.root, grouping.pairs))
            rest.append((basis @ effects.u.reshape(len(basis), -1)).reshape(-1, x.shape[1]))
        return np.vstack(head + rest)

    def gradient(self, x: np.ndarray) -> np.ndarray:
        """The gradient of `log_density`: the chain rule, from `unpack`'s last step to its first.

        Each ``by_something`` is the gradient with respect to that thing.
        """
        at, out = self.unpack(x), np.empty(x.shape)
        by_eta, by_auxiliary = self.family.score(at.eta, at.auxiliary)
        by_coefficient = self.transpose @ by_eta
        by_precisions: list[np.ndarray] = []
        by_log_dispersion: Any = (len(x) - self.head) / 2
        by_line = np.zeros((2, x.shape[1]))
        steps = list(zip(self.factors, self.scores, at.random, strict=True))
        for factor, score, effects in reversed(steps):
            by_u = by_coefficient[factor.rows].reshape(effects.u.shape)
            by_noise, by_evidence, by_prior = _through_levels(effects, by_u)
            by_coefficient[: factor.rows.start] -= factor.coupling.T @ by_evidence
            by_line += score.T @ by_evidence
            by_precisions.insert(0, by_prior * at.dispersion)
            if np.ndim(at.dispersion):
                by_log_dispersion += np.einsum("ajk,ajk->k", by_noise, effects.noise) / 2
                by_log_dispersion += (by_precisions[0] * effects.covariance.precision).sum((0, 1))
                by_noise *= np.sqrt(at.dispersion)
            by_z = by_noise.reshape(by_evidence.shape)
            out[self._place(factor)] = by_z if factor.mixing is None else factor.mixing.T @ by_z

        by_beta = by_coefficient[: self.p] + self.model.prior.gradient(at.fixed.beta)
        intercept = self.to_intercept @ at.fixed.beta
        by_intercept, by_prior = self.family.intercept_prior_score(intercept, at.auxiliary)
        by_beta += self.to_intercept[:, None] * by_intercept
        through_fixed = self.scaling.chain_rule(at.fixed, by_beta)
        out[: self.p], by_variance, by_fixed_line, by_dispersion = through_fixed
        out[self.auxiliary] = by_auxiliary + by_prior
        if at.drift.slopes is not None:
            by_log_dispersion += by_dispersion * at.dispersion
            by_drift = np.vstack([by_line + by_fixed_line, by_log_dispersion])
            out[self.auxiliary] += np.einsum("dak,dk->ak", at.drift.slopes, by_drift)
        for effects, by_precision, place in zip(at.random, by_precisions, self.places, strict=True):
            q, covariance = len(effects.u), effects.covariance
            by_sigma, by_variance = 2 * covariance.sigma * by_variance[:q], by_variance[q:]
            out[place] = covariance.gradient(effects.squares, by_precision, by_sigma)
        return out

    def _place(self, factor: Conditional) -> slice:
        """Where a factor's z are in a point."""
        shift = self.head - self.p
        return slice(factor.rows.start + shift, factor.rows.stop + shift)


def _scaled_sd(factor: Conditional) -> np.ndarray:
    """The estimate of each SD, over the scale of its prior."""
    return np.sqrt(np.diag(factor.covariance))[:, None] / factor.grouping.prior.scale


def _unit(factor: Conditional) -> np.ndarray:
    """For each SD, the ``unit`` of `Covariance`.

    It is about the SD's standard error, so that the way down to zero is short. It is more when
    there are few levels, which give the SD a long upper tail.
    """
    sd = _scaled_sd(factor)
    error = sd * factor.relative_error()[:, None]
    return (error + np.minimum(6 / factor.grouping.shape[1], 50 * sd)) / (1 + sd)


def _through_levels(effects: RandomEffects, by_u: np.ndarray) -> tuple[np.ndarray, ...]:
    """The log posterior's gradients in the noise, the evidence and the prior precision, given the
    log likelihood's in u. The last goes through each level's Cholesky factor, a row at a time."""
    u, covariance, W, mean, noise = effects
    precision = covariance.precision
    by_u = by_u - np.einsum("abk,bjk->ajk", precision, u)
    by_noise = np.einsum("abjk,bjk->ajk", W, by_u)
    by_evidence, by_prior = np.zeros_like(u), np.zeros_like(precision)
    for a in reversed(range(len(u))):
        row = W[a, a:]
        partner = noise[a] * by_evidence[a:] + (noise[a] * by_noise[a] + 1) / 2 * row
        by_prior[a:, a:] -= np.einsum("bjk,cjk->bck", row, partner)
        by_evidence[a:] += by_noise[a] * row
    by_prior -= np.einsum("bjk,cjk->bck", by_evidence, np.einsum("abjk,ajk->bjk", W, mean))
    return by_noise, by_evidence.reshape(-1, u.shape[-1]), by_prior


def sds_and_correlations(basis: np.ndarray, root: np.ndarray, pairs: Any) -> np.ndarray:
    """The SDs and correlations of ``basis @ u``, from a root (q, q, points) of u's covariance."""
    root = np.tensordot(basis, root, 1)
    covariance = times(root, transposed(root))
    sigma = np.sqrt(np.einsum("aak->ak", covariance))
    return np.vstack([sigma, covariance[pairs] / sigma[pairs[0]] / sigma[pairs[1]]])
