"""Choose the normal curves, or sites, that stand in for the cells' likelihoods.

`estimate` is penalised quasi-likelihood, much as in Breslow and Clayton (1993, "Approximate
inference in generalized linear mixed models"). `widen` is expectation propagation (Minka 2001,
"Expectation propagation for approximate Bayesian inference").
"""

import numpy as np
from scipy.special import softmax

from helpers.regression.inference.approximation import (
    Approximation,
    Conditional,
    Design,
    Sites,
    integrate_out,
)
from helpers.regression.specification.families import Family

# `widen` raises each log SD by this many standard errors, but an SD by at most this factor.
REACH, WIDEST = 7, 6
# With asymptotes anyone may be far out on a plateau, so the SDs have still longer tails.
REACH_WITH_ASYMPTOTES, WIDEST_WITH_ASYMPTOTES = 15, 20
DAMPING = 0.7
# On a plateau, scoring overshoots. The Student t prior is weaker out there, so the next step would
# overshoot more. Its precision is therefore taken at most this many of its scales from zero.
FARTHEST = 20
SETTLING = 6  # iterations in which eta adapts to the first guess at the auxiliary parameters
GRID = np.linspace(-4.5, 4.5, 13)  # in SDs of eta


def estimate(design: Design) -> tuple[Approximation, np.ndarray]:
    """The approximation at rough estimates of each Sigma and of the auxiliary parameters, and
    those parameters. It improves eta (by Fisher scoring), them and Sigma in turn."""
    family = design.family
    eta, auxiliary = family.start()[:, None], family.start_auxiliary(bool(design.groupings))
    covariances = [np.diag(np.minimum(g.prior.scale[:, 0], 0.5) ** 2) for g in design.groupings]
    beta, around = design.prior.mean, eta.repeat(2, axis=1)
    farthest = FARTHEST * design.prior.scale
    for iteration in range(40):
        sites = _expansion(family, around, auxiliary)
        found = integrate_out(design, sites, design.prior.precision(beta), covariances)
        coefficients, beta = found.coefficients(), np.clip(found.mean, -farthest, farthest)
        step = np.clip(design.matrix @ coefficients - eta, -1.5, 1.5)
        eta = eta + step
        # Averaging over eta's uncertainty fits the posterior's bulk, and not only its peak.
        around = eta + design.eta_sd(found) * [-1, 1]
        moves = [step, _auxiliary_step(family, around, auxiliary)]
        if iteration >= SETTLING:
            auxiliary = auxiliary + moves[1]
        covariances = [_better_covariance(factor, coefficients) for factor in found.conditionals]
        for new, factor in zip(covariances, found.conditionals, strict=True):
            moves.append(np.log(np.diag(new) / np.diag(factor.covariance)) / 2)
        if max(np.abs(move).max(initial=0) for move in moves) < 0.04:
            break
    family.check(auxiliary)
    return found, auxiliary


def widen(design: Design, found: Approximation, auxiliary: np.ndarray, factor: int) -> Conditional:
    """One factor's conditional, with sites fitted at its largest SDs that are at all plausible.

    Someone who never errs has a likelihood that is a wall on one side and flat on the other. A
    normal curve fitted to it at a small SD says that their random effect cannot be huge, and that
    makes a funnel in the SD's upper tail. One fitted at a large SD does no such harm at a small
    SD, where the prior matters most. Levels whose data limit them on both sides hardly change.

    The other factors keep their estimates. Widened too, they would hide what the data say about it.
    """
    reach, widest = REACH, WIDEST
    if design.family.has_asymptotes:
        reach, widest = REACH_WITH_ASYMPTOTES, WIDEST_WITH_ASYMPTOTES
    growth = np.minimum(np.exp(reach * found.conditionals[factor].relative_error()), widest)
    covariances = [conditional.covariance for conditional in found.conditionals]
    covariances[factor] = covariances[factor] * np.outer(growth, growth)
    found = integrate_out(design, found.sites, found.prior_precision, covariances)
    before = np.inf
    for _ in range(10):
        eta, sd = design.matrix @ found.coefficients(), design.eta_sd(found) + 1e-3
        if np.abs((eta - before) / sd).max(initial=0) < 0.05:
            break
        sites, before = _match_moments(design.family, auxiliary, found.sites, eta, sd), eta
        found = integrate_out(design, sites, found.prior_precision, covariances)
    return found.conditionals[factor]


def _expansion(family: Family, around: np.ndarray, auxiliary: np.ndarray) -> Sites:
    """The mean of the second-order expansions at each column of ``around``."""
    auxiliary = auxiliary.repeat(around.shape[1], axis=1)
    weight = family.weight(around, auxiliary).mean(axis=1, keepdims=True)
    score = family.score(around, auxiliary)[0] + weight * around
    return Sites(weight, score.mean(axis=1, keepdims=True))


def _match_moments(
    family: Family, auxiliary: np.ndarray, sites: Sites, eta: np.ndarray, sd: np.ndarray
) -> Sites:
    """One damped step toward sites under which each eta has the mean and variance that it would
    have if its own cell's likelihood were exact."""
    nodes = eta + sd * GRID
    with np.errstate(all="ignore"):  # the ends of the grid can be very far out
        exact = family.score(nodes, auxiliary.repeat(len(GRID), axis=1))[0]
        slope = sd * (exact - (sites.score - sites.weight * nodes)) - GRID
        log_density = (slope.cumsum(axis=1) - slope / 2) * (GRID[1] - GRID[0])  # trapezium rule
        tilted = softmax(log_density, axis=1)
    mean = np.nan_to_num(tilted @ GRID[:, None], nan=0)
    variance = np.nan_to_num(tilted @ GRID[:, None] ** 2 - mean**2, nan=1)
    # The grid cannot resolve a much smaller variance, and a weight must not be negative.
    weight = np.maximum((1 / np.maximum(variance, 0.25) - 1) / sd**2, -sites.weight)
    score = weight * (eta + sd * mean) + mean / sd
    return Sites(sites.weight + DAMPING * weight, sites.score + DAMPING * score)


def _auxiliary_step(family: Family, around: np.ndarray, auxiliary: np.ndarray) -> np.ndarray:
    """One cautious step of Newton's method in each of the auxiliary parameters.

    One that is within a standard error of its best value stays. Where the data allow many lapse
    rates, it would otherwise slide to the lowest, where they say most about eta, and sites fitted
    there would make a funnel at every other rate.
    """
    if not (size := len(auxiliary)):
        return auxiliary
    tried = auxiliary + 1e-3 * np.eye(size, size + 1)
    slopes = family.score(np.tile(around, size + 1), tried.repeat(2, axis=1))[1]
    slopes = slopes.reshape(size, -1, 2).mean(axis=2)
    curvature = np.abs(np.diag(slopes[:, -1:] - slopes[:, :-1]))[:, None] / 1e-3
    slope = slopes[:, -1:]
    return np.clip(slope / (curvature + 1e-6), -1, 1) * (slope**2 > curvature)


def _better_covariance(factor: Conditional, coefficients: np.ndarray) -> np.ndarray:
    """The next estimate of a factor's Sigma.

    Each SD solves squares / sigma² - (df - 1) - sigma² / scale² = 0, where df is the effective
    number of levels. The correlations are those of an EM step, shrunk toward zero.
    """
    q, levels = factor.grouping.shape
    u, before = coefficients[factor.rows].reshape(q, levels), np.diag(factor.covariance)
    squares, unexplained = u @ u.T, factor.variance.sum(axis=2)
    half = (levels - np.diag(unexplained) / before - 1) / 2
    precision = factor.grouping.prior.precision(np.sqrt(before)[:, None])[:, 0]
    variance = (np.sqrt(half**2 + np.diag(squares) * precision) - half) / precision
    total = squares + unexplained + 3 * np.diag(before)
    ratio = np.sqrt(np.maximum(variance, before / 9) / np.diag(total))
    allowed = np.eye(q)
    allowed[factor.grouping.pairs] = allowed.T[factor.grouping.pairs] = 1
    return total * allowed * np.outer(ratio, ratio)
