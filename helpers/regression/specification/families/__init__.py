"""Families: how the outcome in a cell depends on its linear predictor, eta.

``base`` says what the regression core asks of a family, and it asks nothing else about the outcome.
``binary`` and ``ordinal`` are two families, and ``helpers.choco.family`` is a third.
"""

from helpers.regression.specification.families.base import Drift, Family
from helpers.regression.specification.families.binary import Binomial, Logistic, binomial
from helpers.regression.specification.families.links import log_normal_density
from helpers.regression.specification.families.ordinal import Cumulative

__all__ = [
    "Binomial",
    "Cumulative",
    "Drift",
    "Family",
    "Logistic",
    "binomial",
    "log_normal_density",
]
