"""A linear mixed model with two crossed grouping factors, by REML, with Satterthwaite's degrees of freedom.

For predictors X it is lme4's `y ~ X + (X || first) + (X || second)` (Bates et al., 2015), tested as lmerTest does
(Kuznetsova et al., 2017). statsmodels has no such degrees of freedom, which matter with 16 items.
"""

from collections.abc import Callable
from dataclasses import dataclass
from math import nan

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import optimize, sparse, stats

CONVERGED, SINGULAR = "converged", "converged, singular"  # singular: some variance is estimated at zero
_LARGEST_RATIO = 1e6  # of a random effect's variance to the residual's


@dataclass(frozen=True)
class Fit:
    """The last predictor's coefficient. Where the model cannot be fitted, `status` says why and the rest is NaN."""

    status: str
    estimate: float = nan
    se: float = nan
    df: float = nan

    def summary(self) -> dict[str, float | str]:
        reach = self.se * stats.t.ppf(0.975, self.df)
        return {
            "estimate": self.estimate,
            "low": self.estimate - reach,
            "high": self.estimate + reach,
            "se": self.se,
            "df": self.df,
            "p": 2 * stats.t.sf(abs(self.estimate / self.se), self.df),
            "fit": self.status,
        }


class _Likelihood:
    """The restricted likelihood. The first factor's levels are eliminated one by one, so time is linear in them."""

    def __init__(self, y: np.ndarray, predictors: np.ndarray, first: np.ndarray, second: np.ndarray) -> None:
        rows, self.width = predictors.shape
        self.residual_df, self.levels = rows - self.width, second.max() + 1

        def effects(level: np.ndarray) -> sparse.csr_array:
            columns = level[:, None] * self.width + np.arange(self.width)
            return sparse.csr_array((predictors.ravel(), (np.arange(rows).repeat(self.width), columns.ravel())))

        own, rest = effects(first), sparse.hstack([effects(second), predictors, y[:, None]], format="csr")
        self.own_own = (own.T @ predictors).reshape(-1, self.width, self.width)
        self.own_rest = (own.T @ rest).toarray().reshape(len(self.own_own), self.width, -1)
        self.rest_rest = (rest.T @ rest).toarray()

    def solve(self, theta: np.ndarray) -> tuple[float, float, float, float]:
        """The log determinant, the penalized sum of squares, the coefficient, and its variance over the residual's.

        `theta` holds the random effects' standard deviations over the residual's, the first factor's first.
        """
        first, second = theta[: self.width], np.tile(theta[self.width :], self.levels)
        blocks = np.linalg.cholesky(self.own_own * np.outer(first, first) + np.eye(self.width))
        explained = (np.linalg.inv(blocks) @ (first[:, None] * self.own_rest)).reshape(-1, len(self.rest_rest))
        scale = np.concatenate([second, np.ones(self.width + 1)])
        system = (self.rest_rest - explained.T @ explained) * np.outer(scale, scale)
        system[np.diag_indices(len(second))] += 1
        factor = np.linalg.cholesky(system)
        pivots = factor.diagonal()
        log_determinant = 2 * (np.log(blocks.diagonal(axis1=1, axis2=2)).sum() + np.log(pivots[:-1]).sum())
        return log_determinant, pivots[-1] ** 2, factor[-1, -2] / pivots[-2], pivots[-2] ** -2

    def profiled_deviance(self, theta: np.ndarray) -> float:
        log_determinant, squares, _, _ = self.solve(theta)
        return log_determinant + self.residual_df * np.log(squares)

    def deviance(self, parameters: np.ndarray) -> float:
        """At `theta` followed by the logarithm of the residual variance."""
        log_determinant, squares, _, _ = self.solve(parameters[:-1])
        return log_determinant + self.residual_df * parameters[-1] + squares / np.exp(parameters[-1])

    def log_variance(self, parameters: np.ndarray) -> float:
        return parameters[-1] + np.log(self.solve(parameters[:-1])[3])


def fit_crossed(values: ArrayLike, first: ArrayLike, second: ArrayLike, slope: ArrayLike | None = None) -> Fit:
    """The mean of `values` or, given `slope`, that predictor's effect, allowing either to vary by both factors."""
    y = np.asarray(values, dtype=float)
    predictors = np.column_stack([np.ones(len(y)), *([] if slope is None else [slope])])
    levels = [pd.factorize(np.asarray(factor))[0] for factor in (first, second)]
    if (
        not all(2 <= len(set(level)) < len(y) for level in levels)
        or np.linalg.matrix_rank(predictors) < predictors.shape[1]
    ):
        return Fit("too few data")
    if not np.isfinite(y).all():
        return Fit("not finite")
    if np.ptp(y) == 0:
        return Fit("no variation")
    centre, spread = y.mean(), y.std()  # for the conditioning of the normal equations
    likelihood = _Likelihood((y - centre) / spread, predictors, *levels)
    try:
        status, theta = _maximize(likelihood)
    except np.linalg.LinAlgError:  # the predictors account for every value
        return Fit("no variation")
    if status not in (CONVERGED, SINGULAR):
        return Fit(status)
    _, squares, estimate, _ = likelihood.solve(theta)
    best = np.append(theta, np.log(squares / likelihood.residual_df))
    gradient = _derivative(likelihood.log_variance, best)
    hessian = _derivative(lambda point: _derivative(likelihood.deviance, point), best)
    df = 1 / (gradient @ np.linalg.pinv(hessian, rtol=1e-9, hermitian=True) @ gradient)
    se = np.exp(likelihood.log_variance(best) / 2)
    return Fit(status, estimate * spread + (centre if slope is None else 0), se * spread, df)


def _maximize(likelihood: _Likelihood) -> tuple[str, np.ndarray]:
    count, ceiling = 2 * likelihood.width, np.log1p(_LARGEST_RATIO)
    if likelihood.solve(np.zeros(count))[1] < 1e-9:
        return "no variation", np.zeros(count)

    def theta(point: np.ndarray) -> np.ndarray:
        """In `theta` itself zero is always stationary, and a search could stop there wrongly."""
        return np.sqrt(np.expm1(point))

    found = optimize.minimize(
        lambda point: likelihood.profiled_deviance(theta(point)),
        np.full(count, 0.2),
        method="SLSQP",
        jac="3-point",
        bounds=[(0, ceiling)] * count,
        options={"ftol": 1e-7, "maxiter": 200},
    )
    if not found.success or found.x.max() > ceiling - 1:
        return "did not converge", theta(found.x)
    return SINGULAR if found.x.min() < 1e-8 else CONVERGED, theta(found.x)


def _derivative(function: Callable[[np.ndarray], float | np.ndarray], point: np.ndarray) -> np.ndarray:
    steps = 1e-3 * np.maximum(1, np.abs(point))
    return np.array([(function(point + move) - function(point - move)) / (2 * move.sum()) for move in np.diag(steps)])
