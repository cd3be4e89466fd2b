"""The fixed effects, from numbers z that are nearly independent standard normals."""

from typing import Any, NamedTuple, Self

import numpy as np
from scipy.linalg import qr

from helpers.regression.inference.approximation import Approximation, Design
from helpers.regression.specification.priors import NORMAL


class Tails(NamedTuple):
    """A smooth map from z that is linear near zero, and exponential far from it.

        y = stretch * (before @ z)
        noise = after @ (sinh(y) + skew * (cosh(y) - 1)) / stretch

    Each coordinate has Johnson's SU distribution, whose tails can be heavy and unequal.
    """

    before: np.ndarray
    after: np.ndarray
    stretch: np.ndarray  # (p, 1) near zero, the map is linear
    skew: np.ndarray  # (p, 1) from -1 to 1

    @classmethod
    def of_coefficients(cls, found: Approximation, is_heavy: np.ndarray) -> Self:
        """Data at floor or ceiling leave a coefficient the heavy tails of its Student t prior."""
        sd, root = _sds_and_correlation_root(found.covariance)
        stretch = np.where(is_heavy, np.minimum(sd / 2.5, 0.7), 1e-6)
        return cls(np.eye(len(sd)), root, stretch, np.zeros_like(sd))

    @classmethod
    def of_cells(cls, found: Approximation, X: np.ndarray) -> Self:
        """Near an asymptote, each cell's eta has a wall on one side and a plateau on the other.

        So the coordinates are the etas of p cells that differ as much as any do, each skewed
        toward its nearer asymptote. Coefficients stand in for any cells that the design lacks.
        """
        p = X.shape[1]
        rows = np.vstack([X, 1e-4 * np.eye(p)])
        rows = rows[qr(rows.T, mode="r", pivoting=True)[1][:p]]
        sd, root = _sds_and_correlation_root(rows @ found.covariance @ rows.T)
        after = np.linalg.solve(rows, np.diagflat(sd)) / np.sqrt(np.diag(found.covariance))[:, None]
        return cls(root, after, np.minimum(sd / 1.2, 0.5), 0.9 * np.tanh(rows @ found.mean))

    def locate(self, z: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The noise, and the first two derivatives in y of the curve that it went through."""
        y = self.stretch * (self.before @ z)
        sinh, cosh = np.sinh(y), np.cosh(y)
        noise = self.after @ ((sinh + self.skew * (cosh - 1)) / self.stretch)
        return noise, cosh + self.skew * sinh, sinh + self.skew * cosh

    def chain_rule(self, slope: np.ndarray, bend: np.ndarray, by_noise: np.ndarray) -> np.ndarray:
        """The gradient in z, with that of the log Jacobian."""
        return self.before.T @ (self.after.T @ by_noise * slope + self.stretch * bend / slope)


def _sds_and_correlation_root(covariance: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    sd = np.sqrt(np.diag(covariance))[:, None]
    return sd, np.linalg.cholesky(covariance / sd / sd.T)


class FixedEffects(NamedTuple):
    """The fixed effects at some points, and the steps on the way to them."""

    beta: np.ndarray
    measured: np.ndarray  # what the data alone say, in units of the prior
    reliability: np.ndarray  # the share of each one's prior variance that the data remove
    sd: np.ndarray  # the square root of the rest
    noise: np.ndarray  # this and the next two are from `Tails.locate`
    slope: np.ndarray
    bend: np.ndarray

    def log_jacobian(self) -> np.ndarray:
        return np.log(self.sd * self.slope).sum(axis=0)


class FixedScaling:
    """The fixed effects' approximate means and SDs, which move with the random effects' SDs.

    In units of its prior, the data measure a fixed effect as ``offset + line_slopes @ line``, where
    the line is that of `Drift`. The variance of the error in that is
    ``error * dispersion + error_slopes @ sigma**2``.
    """

    def __init__(self, design: Design, found: Approximation) -> None:
        prior = design.prior
        self.prior_mean, self.prior_sd = prior.mean, found.prior_precision**-0.5
        left = np.diag(found.covariance)[:, None] / np.square(self.prior_sd)
        reliability = np.maximum(1 - left, 1e-6)
        from_prior = found.covariance * found.prior_precision.T  # how the prior's mean moves theirs
        pull = from_prior @ prior.mean
        from_data = np.hstack([design.constant - from_prior @ design.constant, found.mean - pull])
        self.offset = (pull - prior.mean) / self.prior_sd / reliability
        self.line_slopes = from_data / self.prior_sd / reliability
        self.error_slopes = found.variance_slopes() / np.square(self.prior_sd * reliability)
        variances = np.concatenate([[], *(np.diag(f.covariance) for f in found.conditionals)])
        explained = self.error_slopes @ variances[:, None]
        self.error = np.maximum(left / reliability - explained, 1e-3 * left / reliability)
        is_heavy = prior.df != NORMAL
        if design.family.has_asymptotes and is_heavy.all():
            self.tails = Tails.of_cells(found, design.X)
        else:
            self.tails = Tails.of_coefficients(found, is_heavy)

    def locate(
        self, z: np.ndarray, sigma: np.ndarray, line: np.ndarray, dispersion: Any
    ) -> FixedEffects:
        """The fixed effects that have these standard scores."""
        measured = self.offset + self.line_slopes @ line
        error = self.error * dispersion + self.error_slopes @ sigma**2
        reliability = 1 / (1 + error)
        sd, (noise, slope, bend) = np.sqrt(error * reliability), self.tails.locate(z)
        beta = self.prior_mean + self.prior_sd * (reliability * measured + sd * noise)
        return FixedEffects(beta, measured, reliability, sd, noise, slope, bend)

    def chain_rule(self, at: FixedEffects, by_beta: np.ndarray) -> tuple[np.ndarray, ...]:
        """The gradients in z, sigma², the line and the dispersion, with the log Jacobian's."""
        by_scaled = by_beta * self.prior_sd
        by_sd = by_scaled * at.noise + 1 / at.sd
        by_error = at.reliability**2 * (by_sd / (2 * at.sd) - by_scaled * at.measured)
        by_z = self.tails.chain_rule(at.slope, at.bend, at.sd * by_scaled)
        by_line = self.line_slopes.T @ (by_scaled * at.reliability)
        return by_z, self.error_slopes.T @ by_error, by_line, self.error[:, 0] @ by_error
