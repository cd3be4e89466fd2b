"""Without a guessing rate, a lapse can go either way."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.special import expit

from helpers import fit_logistic
from helpers.regression.inference.density import Density
from helpers.regression.specification.families import binomial
from tests.regression.building import build_model

BOTH_ENDS = pd.read_csv(Path(__file__).parents[1] / "inputs/files/lapses_both_ends.csv")


@pytest.mark.parametrize("lapse", ["estimate", 0.08, (0.08, "estimate")])
def test_lapses_at_both_ends_leave_the_slope_and_the_threshold_unbiased(lapse):
    draws = fit_logistic("p(k, n) ~ x", BOTH_ENDS, lapse=lapse, seed=1).draws
    assert np.median(draws["x"]) == pytest.approx(2.5, abs=0.15)
    assert np.median(draws["Intercept"] / draws["x"]) == pytest.approx(0, abs=0.03)


def test_swapping_the_outcomes_swaps_the_two_rates():
    data = BOTH_ENDS.assign(k=BOTH_ENDS["k"] - 20)
    yes, no = (
        fit_logistic("p(k, n) ~ x", data.assign(k=k), lapse="estimate", seed=1).draws
        for k in (data["k"], data["n"] - data["k"])
    )
    assert yes["floor"].mean() < 0.03 < 0.12 < yes["lapse"].mean()
    for a, b in [(yes["floor"], no["lapse"]), (yes["lapse"], no["floor"]), (yes["x"], -no["x"])]:
        assert abs(a.mean() - b.mean()) < 0.1 * a.std()


@pytest.mark.parametrize("method", ["auto", "hmc"])
def test_rates_that_the_floor_alone_could_explain_against_a_grid(method):
    """The floor and the curve trade off along a ridge, which ends in a plateau."""
    data = pd.DataFrame({"x": [-0.5, 0.5], "k": [30, 48], "n": 400})
    quantiles = (np.arange(300) + 0.5) / 300  # of each prior, so that the weight is the likelihood
    beta, rates = stats.t.ppf(quantiles, 3, scale=2.5), stats.beta.ppf(quantiles[2::5], 1, 19)
    intercept, slope, floor = np.meshgrid(beta[:150], beta, rates, indexing="ij", sparse=True)
    weights = 1.0
    for x, k, n in data.itertuples(index=False):
        p = floor + (1 - floor) * expit(intercept + slope * x)
        weights = weights * np.exp(
            k * np.log(p / (k / n)) + (n - k) * np.log((1 - p) / (1 - k / n))
        )
    fit = fit_logistic("p(k, n) ~ x", data, lapse=("estimate", 0), method=method, ess=4000, seed=1)
    for name, grid in {"Intercept": intercept, "x": slope, "floor": floor}.items():
        values = grid.ravel()
        for edge in (values[:-1] + values[1:])[::5] / 2:
            exact = (weights * (grid < edge)).sum() / weights.sum()
            assert (fit.draws[name] < edge).mean() == pytest.approx(exact, abs=0.03), name


@pytest.mark.parametrize("seed", range(3))
def test_a_very_narrow_ridge_against_its_limit(seed):
    """With so many trials each cell's rate is known. So the lapse rates fix the coefficients, and
    their posterior is the prior of all four times the slope of each eta in its rate."""
    rates, rng = np.array([0.11, 0.25]), np.random.default_rng(1)
    floor, lapse = rng.beta(1, 19, (2, 400_000))
    floor, lapse = floor[floor < rates[0]], lapse[floor < rates[0]]
    below, above = rates[:, None] - floor, 1 - lapse - rates[:, None]
    eta = np.log(below / above)
    exact = {"Intercept": eta.mean(axis=0), "x": eta[1] - eta[0], "floor": floor, "lapse": lapse}
    weights = (1 / below + 1 / above).prod(axis=0)
    weights *= stats.t.pdf([exact["Intercept"], exact["x"]], 3, scale=2.5).prod(axis=0)

    data = pd.DataFrame({"x": [-0.5, 0.5], "k": (rates * 40_000).round(), "n": 40_000})
    fit = fit_logistic("p(k, n) ~ x", data, lapse="estimate", seed=seed)
    assert fit.stats.method == "independence"
    for name, values in exact.items():
        for edge in np.quantile(values, [0.1, 0.3, 0.5, 0.7]):
            share = weights[values < edge].sum() / weights.sum()
            assert (fit.draws[name] < edge).mean() == pytest.approx(share, abs=0.04), name


def test_many_trials_beyond_the_first_guess_at_a_lapse_rate():
    k = [22792, 23207, 21988, 23353, 22037, 23304]
    data = pd.DataFrame({"cond": list("abcdef"), "k": k, "n": 24377})
    fit = fit_logistic("p(k, n) ~ cond", data, lapse="estimate", seed=1)
    assert fit.predict(data)["probability"].to_numpy() == pytest.approx(
        data["k"] / data["n"], abs=0.001
    )


def test_a_mixed_model_beyond_that_guess_has_a_density():
    data = pd.DataFrame(
        {"id": np.repeat(range(4), 2), "cond": ["a", "b"] * 4, "k": [1129, 325] * 4}
    )
    density = Density(build_model("p(k, 9503) ~ cond + (1 | id)", data, lapse="estimate"))
    assert np.isfinite(density.log_density(density.start[:, None])).all()


def test_a_mixed_model_on_that_ridge_needs_few_draws():
    rng = np.random.default_rng(1)
    data = pd.DataFrame(list(np.ndindex(40, 2)), columns=["id", "x"])
    data["k"] = rng.binomial(20, expit(-2.2 + rng.normal(0, 0.3, 40)[data["id"]]))
    fit = fit_logistic("p(k, 20) ~ x + (x | id)", data, lapse="estimate", ess=1000, seed=1)
    assert fit.stats.diverging.size < 10 * fit.ess


@pytest.mark.parametrize("link", ["logit", "probit"])
@pytest.mark.parametrize("options", [{}, {"guess": 0.25}, {"lapse": ("estimate", 0.02)}])
def test_the_drift_holds_well_measured_probabilities_still(link, options):
    trials, eta = np.full(2, 1e6), np.array([[-0.4], [0.4]])
    family = binomial(trials / 2, trials, link, **{"lapse": "estimate"} | options)
    family, estimate = family.recentred(eta.repeat(2, axis=1), family.start_auxiliary(True))
    tried = estimate + np.random.default_rng(1).uniform(-3, 1, (len(estimate), 20))
    shift, stretch = family.drift(tried).line
    moved, still = (
        family.mean(x.T, family.natural(tried).T, {})[..., 0]
        for x in (shift + stretch * eta, eta.repeat(20, axis=1))
    )
    assert np.ptp(moved, axis=0).max() < 0.001 < 0.02 < np.ptp(still, axis=0).max()


def test_many_people_with_many_trials_need_few_gradients(monkeypatch):
    """Coordinates that end the ridge at a steep wall take about 5,000."""
    rng, calls, gradient = np.random.default_rng(1), [], Density.gradient
    monkeypatch.setattr(Density, "gradient", lambda *given: calls.append(1) or gradient(*given))
    data = pd.DataFrame(list(np.ndindex(200, 2)), columns=["id", "x"])
    eta = -2.3 + 1.1 * data["x"] + rng.normal(0, 0.4, 200)[data["id"]]
    data["k"] = rng.binomial(100, 0.02 + 0.96 * expit(eta))
    fit_logistic("p(k, 100) ~ x + (x | id)", data, lapse="estimate", seed=1)
    assert len(calls) < 3000


@pytest.mark.parametrize("lapse", ["estimate", ("estimate", 0.1), (0, "estimate"), (0.05, 0.2)])
def test_the_density_and_its_gradient(lapse):
    model = build_model("p(k, n) ~ x", BOTH_ENDS, priors={"fixed": (0, 3)}, lapse=lapse)
    density, X = Density(model), model.matrix(model.fixed)

    def slopes(function, point):
        nudges = 1e-5 * np.eye(len(point))
        return (function(point[:, None] + nudges) - function(point[:, None] - nudges)) / 2e-5

    def by_definition(point):
        *beta, rates = np.split(density.parameters(point[:, None])[:, 0], [1, 2])
        estimated, ends = iter(rates), (lapse, lapse) if lapse == "estimate" else lapse
        low, high = (next(estimated) if end == "estimate" else end for end in ends)
        p = low + (1 - low - high) * expit(X @ np.concatenate(beta))
        prior = stats.norm.logpdf(beta, 0, 3).sum() + stats.beta.logpdf(rates, 1, 19).sum()
        jacobian = np.linalg.slogdet(slopes(density.parameters, point))[1]
        return stats.binom.logpmf(BOTH_ENDS["k"], BOTH_ENDS["n"], p).sum() + prior + jacobian

    points = 0.5 * np.random.default_rng(1).normal(size=(len(density.start), 3))
    assert np.ptp(density.log_density(points) - [*map(by_definition, points.T)]) < 1e-5
    numerical = [slopes(density.log_density, point) for point in points.T]
    np.testing.assert_allclose(density.gradient(points).T, numerical, rtol=1e-4, atol=1e-4)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"lapse": 0.5}, "add up to less than 1"),
        ({"lapse": (0.7, 0.3)}, "add up to less than 1"),
        ({"lapse": (-0.1, 0.1)}, "a pair"),
        ({"lapse": (0.1, 0.1, 0.1)}, "a pair"),
        ({"lapse": (0.1, 0.1), "guess": 0.25}, "has set the low one"),
    ],
)
def test_impossible_rates_are_refused(options, message):
    with pytest.raises(ValueError, match=message):
        fit_logistic("p(k, n) ~ x", BOTH_ENDS, **options)


def test_the_report_gives_a_rate_near_zero_as_a_percentage():
    data = BOTH_ENDS.assign(k=(BOTH_ENDS["n"] * expit(2.5 * BOTH_ENDS["x"])).round())
    report = str(fit_logistic("p(k, n) ~ x", data, lapse="estimate", seed=1).report())
    assert re.search(r"at the low end was 0\.\d\d% \(under 0\.01% to 0\.\d\d%\)", report), report
