"""The density against the model's definition in SciPy, and the draws against the prior's ranks."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.special import expit, softmax

from helpers import fit_logistic
from helpers.regression.inference.density import Density
from helpers.regression.inference.posterior import Parameters, Regression, sample_model
from helpers.regression.questions.predictions import expected
from helpers.sampling.preconditioner import laplace
from helpers.sampling.target import Target
from tests.regression.building import build_model

SHAPES = {
    "pooled": ("a + x", {}),
    "collinear": ("a + same + (1 | person)", {}),
    "correlated": ("a + x + (a + x | person)", {}),
    "independent": ("a + (a || person)", {}),
    "two bars": ("a + (a | person) + (0 + x | person)", {}),
    "nested": ("a + (1 | school) + (1 | person)", {}),
    "crossed": ("x + (x | person) + (a | item)", {}),
    "probit": ("a + (a | person)", {"link": "probit"}),
    "lapses": ("x + (1 | person)", {"guess": 0.25, "lapse": "estimate"}),
    "lapses at both ends": ("a + x + (a | person)", {"lapse": "estimate"}),
    "lapses with crossed items": ("x + (x | person) + (1 | item)", {"lapse": "estimate"}),
    "known lapses": ("x", {"link": "probit", "lapse": 0.03}),
}


def table(rng, cells=60, levels=4):
    """Predictors that are their own balanced codes: a is ±1/2, and x has median 0 and IQR 1."""
    person = rng.permutation(np.r_[:levels, rng.integers(levels, size=cells - levels)])
    a, n = rng.integers(2, size=cells) - 0.5, rng.integers(2, 13, cells)
    x = rng.permutation(np.resize([-1, -0.5, 0, 0.5, 1], cells))
    columns = {"person": person, "school": person // 2, "item": np.arange(cells) % (levels + 2)}
    return pd.DataFrame(columns | {"a": a, "same": a, "x": x, "n": n, "k": rng.binomial(n, 0.4)})


def by_definition(model, data, flat, link="logit", guess=0, lapse=0):
    """The log posterior as the manual writes it, in terms of the named draws."""
    run = type("Run", (), {"draws": flat[:, None, None], "stats": None})
    draws = {name: x[0, 0] for name, x in Regression.of(model, run).draws.items()}
    data = data.assign(**{"Intercept": 1, "1": 1})
    centred = data.assign(**{v: data[v] - np.average(data[v], weights=data["n"]) for v in "ax"})
    eta = sum(draws[name] * data[name] for name in model.fixed.names)
    total = sum(stats.t.logpdf(draws[name], 3, scale=2.5) for name in model.fixed.names)
    jacobian = 0
    for g in model.groupings:
        effects = [name.partition("|")[0] for name in g.names()]
        u = np.array([draws[name] for name in g.names()]).T
        eta = eta + (centred[effects] * u[data[g.name]]).sum(axis=1)
        sigma, R = np.array([draws[name] for name in g.names("_sigma")]), np.eye(len(effects))
        R[g.pairs] = R.T[g.pairs] = [draws[name] for name in g.correlation_names]
        covariance = R * np.outer(sigma, sigma)
        total += stats.multivariate_normal.logpdf(u, cov=covariance).sum()
        if len(effects) > 1 and len(g.pairs[0]) == len(effects) * (len(effects) - 1) / 2:
            # The prior is on the effects at x = 0, and the draws are those at its mean.
            shift = np.eye(len(effects))
            shift[0, 1:] = (centred[effects] - data[effects]).iloc[0, 1:]
            covariance = shift @ covariance @ shift.T
            moved = np.sqrt(np.diag(covariance))
            jacobian += len(effects) * np.log(sigma / moved).sum()
            sigma, R = moved, covariance / np.outer(moved, moved)
        else:  # independent effects are coded as the user's own priors are
            sigma = sigma * [
                np.sqrt(np.average(centred[e] ** 2, weights=data["n"])) for e in effects
            ]
        total += stats.t.logpdf(sigma, 3).sum() + np.linalg.slogdet(R)[1]  # LKJ(2)
    floor = guess or lapse  # without a guessing rate, a lapse can go either way
    if lapse == "estimate":
        floor, lapse = guess or draws["floor"], draws["lapse"]
        total += stats.beta.logpdf([lapse] if guess else [floor, lapse], 1, 19).sum()
    curve = stats.logistic.cdf(eta) if link == "logit" else stats.norm.cdf(eta)
    chance = floor + (1 - floor - (1 - guess) * lapse) * curve
    return total + jacobian + stats.binom.logpmf(data["k"], data["n"], chance).sum()


def slopes(function, point):
    nudges = 1e-5 * np.eye(len(point))
    return (function(point[:, None] + nudges) - function(point[:, None] - nudges)) / 2e-5


@pytest.mark.parametrize("size", [(60, 4), (500, 70)], ids=["dense", "sparse"])
@pytest.mark.parametrize("shape", SHAPES)
def test_density_and_gradient(shape, size):
    rng, (right, options) = np.random.default_rng(1), SHAPES[shape]
    data = table(rng, *size)
    model = build_model(f"p(k, n) ~ {right}", data, **options)
    density = Density(model)
    points = 0.5 * rng.normal(size=(len(density.start), 3))
    exact = [
        by_definition(model, data, flat, **options)
        + np.linalg.slogdet(slopes(density.parameters, point))[1]
        for point, flat in zip(points.T, density.parameters(points).T, strict=True)
    ]
    assert np.ptp(density.log_density(points) - exact) < 1e-5
    numerical = [slopes(density.log_density, point) for point in points.T]
    np.testing.assert_allclose(density.gradient(points).T, numerical, rtol=1e-3, atol=1e-3)


@pytest.mark.parametrize(
    ("successes", "trials", "sd", "reach"),
    [((575, 233), (5208, 5161), 1, 3), ((4, 2), (4, 4), 1, 6), ((4, 0), (4, 4), 10, 55)],
    ids=["six participants", "one cell all successes", "separated, with a wide prior"],
)
def test_pooled_model_against_a_grid(successes, trials, sd, reach):
    grid = np.array(np.meshgrid(*[np.linspace(-reach, reach, 401)] * 2)).reshape(2, -1)
    x, k, n = np.array([[1.0, 0], [1, 1]]), np.array(successes), np.array(trials)
    log_likelihood = stats.binom.logpmf(k[:, None], n[:, None], expit(x @ grid)).sum(axis=0)
    weights = softmax(log_likelihood + stats.norm.logpdf(grid, 0, sd).sum(axis=0))
    mean, covariance = grid @ weights, np.cov(grid, aweights=weights, ddof=0)
    data = pd.DataFrame({"k": k, "n": n, "x": [0, 1]})
    fit = fit_logistic("p(k, n) ~ x", data, priors={"fixed": (0, sd)}, seed=1, ess=6000)
    beta = fit.flat.reshape(-1, 2)
    assert np.all(np.abs(beta.mean(axis=0) - mean) < 0.05 * np.sqrt(np.diag(covariance)))
    np.testing.assert_allclose(np.cov(beta.T), covariance, rtol=0.1)


@pytest.mark.parametrize(
    ("right", "options"),
    [
        ("a + (a | person)", {}),
        ("a + (x || person) + (1 | item)", {}),
        ("x + (1 | person)", {"link": "probit", "guess": 0.25, "lapse": "estimate"}),
    ],
)
def test_calibration_by_simulation(right, options):
    """A truth drawn from the prior has a uniform rank among the posterior's draws."""
    rng, ranks, narrowed = np.random.default_rng(2), [], []
    priors = {"fixed": (0.2, 0.8), "sigma": 0.7}
    model = build_model(f"p(k, n) ~ {right}", table(rng, 24), priors=priors, **options)
    for _ in range(80):
        truth = Parameters.from_prior(model, 1, rng)
        ((_, _, (chance,)),) = expected(model, truth, model.cells.values, len(model.cells))
        made = model.family.simulate(model.family.trials, chance, rng)
        run = sample_model(
            replace(model, family=model.family.with_totals(made, model.family.trials)),
            200,
            chains=32,
            seed=rng,
        )
        spreads, first = [g.spread[0] for g in truth.groups], truth.groups[0].deviations[0, 0, :1]
        values = np.concatenate([truth.beta[0], truth.auxiliary[0], *spreads, first])[:, None]
        draws = run.draws[: len(values)].reshape(len(values), -1)
        ranks.append((draws < values).mean(axis=1))
        narrowed.append(((draws + draws.mean(axis=1, keepdims=True)) / 2 < values).mean(axis=1))
    assert stats.kstest(ranks, "uniform").pvalue.min() > 0.001
    assert stats.kstest(np.ravel(ranks), "uniform").pvalue > 0.001
    # The control: a posterior half as wide must fail.
    assert stats.kstest(np.ravel(narrowed), "uniform").pvalue < 0.001


def test_factors_come_back_in_the_order_given():
    rng = np.random.default_rng(3)
    item, person = np.divmod(np.arange(240), 6)
    truth = {"item": rng.normal(0, 1.5, 40), "person": rng.normal(0, 0.3, 6)}
    k = rng.binomial(200, expit(truth["item"][item] + truth["person"][person]))
    data = pd.DataFrame({"item": item, "person": person, "k": k})
    draws = fit_logistic("p(k, 200) ~ (1 | item) + (1 | person)", data, seed=1, ess=400).draws
    assert draws["1|item_sigma"].mean() > 1 > draws["1|person_sigma"].mean()
    for name, values in truth.items():
        assert np.corrcoef(draws[f"1|{name}"].mean(axis=(0, 1)), values)[0, 1] > 0.98


def test_over_a_thousand_groups_with_a_few_trials_each():
    rng = np.random.default_rng(4)
    data = table(rng, cells=2000, levels=800)
    eta = -0.5 + rng.normal(0, 0.8, 400)[data["school"]] + rng.normal(0, 0.4, 800)[data["person"]]
    data["k"] = rng.binomial(data["n"], expit(eta))
    found = fit_logistic("p(k, n) ~ (1 | school) + (1 | person)", data, seed=1, ess=200).summary()
    assert (abs(found["mean"] - [-0.5, 0.8, 0.4]) < 3.5 * found["sd"]).all()


def test_two_huge_factors_are_refused():
    data = pd.DataFrame({"a": np.arange(2500), "b": np.arange(2500), "k": 1})
    with pytest.raises(ValueError, match="2,500 group effects .* limit is 2,000"):
        fit_logistic("p(k, 2) ~ (1 | a) + (1 | b)", data)


@pytest.mark.parametrize("seed", [1, 3, 7, 11])
def test_the_search_for_the_mode_does_not_stall_at_a_singular_covariance(seed):
    """From these seeds, Newton's full steps overshoot to correlations of 1 and stay there."""
    data = pd.read_csv(Path(__file__).parents[1] / "reference" / "studies" / "stroop.csv")
    effects = "depleted * incongruent"
    density = Density(build_model(f"p(k, n) ~ {effects} + ({effects} | id)", data))
    target = Target(density.log_density, density.gradient, 64)
    with np.errstate(all="ignore"):
        found = laplace(target, density.start, density.head, np.random.default_rng(seed))
    assert np.abs(np.tanh(found.mean[8:])).max() < 0.5
    assert np.diag(found.root).min() > 0.03


def test_rounding_near_a_singular_covariance_makes_no_false_peak():
    rng = np.random.default_rng(1)
    density = Density(build_model("p(k, n) ~ a * x + (a * x | person)", table(rng, 400, 30)))
    x = np.zeros((len(density.start), 3000))
    x[8:14, 1:] = rng.normal(0, 7, (6, 2999))
    with np.errstate(all="ignore"):
        heights = density.log_density(x)
    assert np.nanmax(heights[1:]) < heights[0] + 10


def test_a_rounding_error_does_not_change_the_draws():
    """Processors differ in the last digits, and the chapters quote draws from one of them."""
    data = pd.read_csv(Path(__file__).parents[1] / "reference" / "studies" / "stroop.csv")
    model = build_model("p(k, n) ~ depleted * incongruent + (depleted * incongruent | id)", data)
    nudged = replace(model.family, successes=model.family.successes * (1 + 1e-14))
    first, second = (sample_model(m, 400, seed=1) for m in (model, replace(model, family=nudged)))
    assert first.stats.method == "hmc" and not np.array_equal(first.draws, second.draws)
    np.testing.assert_allclose(first.draws[..., :50], second.draws[..., :50], atol=1e-5)
