"""A normal approximation to a model's coefficients, as a chain of conditional distributions.

The coefficients are the fixed effects, followed by each grouping factor's random effects. If every
cell's likelihood is replaced by a normal curve in eta, the model is a linear mixed model. Then the
factors can be integrated out from the last to the first, by block elimination of the Hessian. That
leaves, for each, what the data say about it given everything before it. With the largest factor
last, it takes time in proportion to the number of its levels.

This only chooses the sampler's coordinates. A poor approximation costs time, not accuracy.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from helpers.regression.inference.covariance import inverse_root, times, transposed
from helpers.regression.specification.model import Grouping, Model

Matrix = Any  # a NumPy array or a SciPy sparse array
SMALL = 20_000  # entries up to which a dense matrix is the faster, however empty


class Sites(NamedTuple):
    """Each cell's log likelihood, approximated as score * eta - weight * eta² / 2."""

    weight: np.ndarray  # (cells, 1)
    score: np.ndarray


@dataclass(frozen=True, eq=False)
class Conditional:
    """What the data say about one factor's random effects, given the coefficients before it.

    Were their covariance Sigma, each level's would be normal, with precision
    P = ``information`` + inverse(Sigma) and mean inverse(P) (``score`` - ``coupling`` earlier).
    """

    grouping: Grouping
    rows: slice  # its place among the coefficients, effect by effect
    information: np.ndarray  # (q, q, levels)
    score: np.ndarray  # (q * levels, 1)
    coupling: Matrix  # (q * levels, earlier coefficients)
    covariance: np.ndarray  # (q, q) the Sigma at which it was worked out
    variance: np.ndarray  # (q, q, levels) inverse(P) there
    mixing: np.ndarray | None  # levels that share those of a later factor are correlated by this

    def relative_error(self) -> np.ndarray:
        """Roughly, the standard error of each SD as a share of that SD."""
        reliability = 1 - np.einsum("aaj->aj", self.variance) / np.diag(self.covariance)[:, None]
        return 1 / np.sqrt(2 * np.square(reliability).sum(axis=1) + 1)

    def mean(self, earlier: np.ndarray, score: np.ndarray | float) -> np.ndarray:
        """The means (q * levels, columns), for each column of earlier coefficients."""
        evidence = (score - self.coupling @ earlier).reshape(*self.grouping.shape, -1)
        return np.einsum("abj,bjk->ajk", self.variance, evidence).reshape(-1, earlier.shape[1])


@dataclass(frozen=True, eq=False)
class Approximation:
    """The fixed effects with all random effects integrated out, and then each factor's."""

    sites: Sites
    mean: np.ndarray  # (p, 1)
    covariance: np.ndarray  # (p, p)
    prior_precision: np.ndarray  # (p, 1) of the normal prior that stood in for theirs
    conditionals: tuple[Conditional, ...]

    def coefficients(self) -> np.ndarray:
        """The means of all the coefficients, as a column."""
        means = self.mean
        for conditional in self.conditionals:
            means = np.vstack([means, conditional.mean(means, conditional.score)])
        return means

    def variance_slopes(self) -> np.ndarray:
        """How fast each fixed effect's variance grows with each random effect's: (p, SDs)."""
        with_fixed, p = self.covariance, len(self.mean)  # each coefficient's covariance with them
        slopes = [np.zeros((0, p))]
        for conditional in self.conditionals:
            q, levels = conditional.grouping.shape
            block = conditional.mean(with_fixed, 0)
            with_fixed = np.vstack([with_fixed, block])
            scaled = np.linalg.solve(conditional.covariance, block.reshape(q, -1))
            slopes.append(np.square(scaled).reshape(q, levels, p).sum(axis=1))
        return np.vstack(slopes).T


class Design:
    """The cells that hold data, and the design matrix [X Z] that turns coefficients into eta."""

    def __init__(self, model: Model) -> None:
        used = np.flatnonzero(model.family.trials)
        self.prior, self.family = model.prior, model.family.where(used)
        self.groupings = sorted(model.groupings, key=lambda g: (np.prod(g.shape), g.name))
        X = self.X = model.matrix(model.fixed)[used] @ model.prior.basis
        self.Z = [model.matrix(g.predictors)[used] @ g.prior.basis for g in self.groupings]
        self.index = [g.index[used] for g in self.groupings]
        columns, size = [np.broadcast_to(np.arange(X.shape[1]), X.shape)], X.shape[1]
        for grouping, index in zip(self.groupings, self.index, strict=True):
            q, levels = grouping.shape
            columns.append(size + index[:, None] + levels * np.arange(q))
            size += q * levels
        self.matrix = _from_rows(np.hstack([X, *self.Z]), np.hstack(columns), size)

    @cached_property
    def constant(self) -> np.ndarray:
        """The fixed effects (p, 1) that add 1 to every eta, or come nearest to that."""
        return np.linalg.lstsq(self.X.T @ self.X, self.X.sum(axis=0)[:, None], rcond=None)[0]

    def eta_sd(self, approximation: Approximation) -> np.ndarray:
        """The SD (cells, 1) that uncertainty about the random effects gives each eta."""
        variance = np.zeros(self.matrix.shape[0])
        for factor, Z, index in zip(approximation.conditionals, self.Z, self.index, strict=True):
            variance += np.einsum("ia,abi,ib->i", Z, factor.variance[..., index], Z)
        return np.sqrt(variance)[:, None]

    def plausible_eta(self, approximation: Approximation) -> np.ndarray:
        """Each cell's eta, one SD below and one above its estimate, as (cells, 2)."""
        return self.matrix @ approximation.coefficients() + self.eta_sd(approximation) * [-1, 1]


def integrate_out(
    design: Design, sites: Sites, prior_precision: np.ndarray, covariances: list[np.ndarray]
) -> Approximation:
    """The posterior of the linear mixed model with these sites and each factor's Sigma."""
    matrix = design.matrix
    information, score = matrix.T @ (matrix * sites.weight), matrix.T @ sites.score
    conditionals: list[Conditional] = []
    for grouping, covariance in zip(design.groupings[::-1], covariances[::-1], strict=True):
        q, levels = grouping.shape
        information, start = _compact(information), len(score) - q * levels
        rows = slice(start, len(score))
        among, coupling = information[rows, rows], _compact(information[rows, :start])
        blocks, precision = _within_levels(among, q, levels), np.linalg.inv(covariance)
        root = inverse_root(blocks, precision[..., None])
        variance = times(transposed(root), root)
        inverse, mixing, parts = _by_level(variance), None, (score[rows], coupling)
        is_crossed_with_later = bool(conditionals) and (among != 0).sum() > blocks.size
        if is_crossed_with_later:
            inverse = np.linalg.inv(_dense(among) + np.kron(precision, np.eye(levels)))
            level_precision = _by_level(blocks + precision[..., None])
            parts = tuple(level_precision @ (inverse @ _dense(part)) for part in parts)
            whitening = _by_level(root) @ level_precision
            mixing = np.linalg.cholesky(whitening @ (whitening @ inverse).T)
        conditionals.insert(
            0, Conditional(grouping, rows, blocks, *parts, covariance, variance, mixing)
        )
        share = inverse @ coupling
        information = information[:start, :start] - coupling.T @ share
        score = score[:start] - share.T @ score[rows]
    covariance = np.linalg.inv(_dense(information) + np.diag(prior_precision[:, 0]))
    mean = covariance @ (score + prior_precision * design.prior.mean)
    return Approximation(sites, mean, covariance, prior_precision, tuple(conditionals))


def _within_levels(matrix: Matrix, q: int, levels: int) -> np.ndarray:
    """Each level's own block (q, q, levels) of a symmetric matrix over a factor's effects."""
    blocks = np.empty((q, q, levels))
    for a, b in zip(*np.triu_indices(q), strict=True):
        diagonal = matrix.diagonal((b - a) * levels)
        blocks[a, b] = blocks[b, a] = diagonal[a * levels : (a + 1) * levels]
    return blocks


def _by_level(blocks: np.ndarray) -> Matrix:
    """One matrix over a factor's effects, from a small one (q, q, levels) for each level."""
    q, _, levels = blocks.shape
    columns = np.tile(np.arange(levels)[:, None] + levels * np.arange(q), (q, 1))
    return _from_rows(blocks.transpose(0, 2, 1).reshape(-1, q), columns, q * levels)


def _from_rows(values: np.ndarray, columns: np.ndarray, size: int) -> Matrix:
    """The matrix whose rows hold these values in these columns."""
    rows, each = values.shape
    if rows * size < SMALL or each > size / 8:
        matrix = np.zeros((rows, size))
        matrix[np.arange(rows)[:, None], columns] = values
        return matrix
    ends = np.arange(rows + 1) * each
    matrix = sparse.csr_array((values.ravel(), columns.ravel(), ends), (rows, size), copy=True)
    matrix.eliminate_zeros()
    return matrix


def _dense(matrix: Matrix) -> np.ndarray:
    return matrix.toarray() if sparse.issparse(matrix) else matrix


def _compact(matrix: Matrix) -> Matrix:
    """A matrix in whichever form multiplies faster."""
    size = matrix.shape[0] * matrix.shape[1]
    if not sparse.issparse(matrix) or size < SMALL or matrix.nnz > size / 8:
        return np.ascontiguousarray(_dense(matrix))
    return sparse.csr_array(matrix)
