"""Repeated measures, reduced to sums over the patients who attended the same visits.

Once they are summed, no step of the fit depends on the number of patients.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from betweenarms.arrays import Bools, Floats, Ints
from betweenarms.models.matrices import distinct_columns


@dataclass(frozen=True)
class Layout:
    """The order of the coefficients: each varying term's at every visit, and then one for each other term.

    Below, X is a patient's design, with a row for each visit. It is never written out.
    """

    visits: int
    varying: int
    """How many terms, which are the first, have a coefficient at each visit."""

    def table(self, coefficients: Floats) -> Floats:
        """Arrange coefficients with a row for each term and a column for each visit."""
        split = self.varying * self.visits
        constant = np.repeat(coefficients[split:, None], self.visits, axis=1)
        return np.vstack([coefficients[:split].reshape(-1, self.visits), constant])

    def gathered(self, tables: Floats) -> Floats:
        """Turn sums for each term and visit into sums for each coefficient, on the last axes."""
        varying = tables[..., : self.varying, :].reshape(*tables.shape[:-2], -1)
        return np.concatenate([varying, tables[..., self.varying :, :].sum(axis=-1)], axis=-1)

    def cross(self, products: Floats, weights: Floats) -> Floats:
        """Sum X' W X over groups, given each group's products of the terms, and its W."""
        v, groups, split = self.varying, len(products), self.varying * self.visits
        by_row = weights.sum(axis=2)
        total = np.empty((split + products.shape[1] - v,) * 2)
        both = products[:, :v, :v].reshape(groups, -1).T @ weights.reshape(groups, -1)
        total[:split, :split] = both.reshape(v, v, self.visits, -1).swapaxes(1, 2).reshape(split, split)
        if len(total) > split:
            mixed = np.tensordot(products[:, :v, v:], by_row, (0, 0)).swapaxes(1, 2).reshape(split, -1)
            total[:split, split:], total[split:, :split] = mixed, mixed.T
            total[split:, split:] = np.tensordot(by_row.sum(axis=1), products[:, v:, v:], 1)
        return total

    def spread(self, products: Floats, covariance: Floats) -> Floats:
        """Return each group's sum of X C X', which is the covariance of its fitted means."""
        v, visits, split = self.varying, self.visits, self.varying * self.visits
        both = covariance[:split, :split].reshape(v, visits, v, visits).swapaxes(1, 2)
        mixed = covariance[:split, split:].reshape(v, visits, -1).swapaxes(1, 2)
        by_row = np.tensordot(products[:, :v, v:], mixed)
        constant = np.tensordot(products[:, v:, v:], covariance[split:, split:])
        edges = by_row[:, :, None] + by_row[:, None, :] + constant[:, None, None]
        return np.asarray(np.tensordot(products[:, :v, :v], both) + edges)


class Patterns:
    """The sufficient statistics. Every summed array has a pattern of attended visits on its first axis."""

    def __init__(self, values: Floats, terms: Floats, varying: int) -> None:
        """Take a row for each patient: of `values`, which are NaN at a missed visit, and of `terms`."""
        seen = ~np.isnan(values)
        first, which = distinct_columns(list(np.packbits(seen, axis=1).T))
        self.layout, self.terms, self.values = Layout(values.shape[1], varying), terms, np.nan_to_num(values)
        self.of_patient: Ints = which
        self.seen: Bools = seen[first]
        self.patients = np.bincount(which)
        ordered = np.hstack([terms, self.values])[np.argsort(which, kind="stable")]
        sums = np.array([rows.T @ rows for rows in np.split(ordered, self.patients.cumsum()[:-1])])
        size = terms.shape[1]
        self.term_products: Floats = sums[:, :size, :size].copy()
        self._mixed_products, self._value_products = sums[:, :size, size:], sums[:, size:, size:]

    @cached_property
    def _pairs(self) -> Bools:
        return self.seen[:, :, None] & self.seen[:, None, :]

    def whiteners(self, covariance: Floats) -> tuple[Floats, float]:
        """Return each pattern's U, where U'U inverts its visits' covariance, and the log determinant in all.

        A missed visit has a row and a column of zeros.
        """
        roots = np.linalg.cholesky(np.where(self._pairs, covariance, np.eye(len(covariance))))
        log_determinants = 2 * np.log(roots.diagonal(axis1=1, axis2=2)).sum(axis=1)
        return np.linalg.inv(roots) * self._pairs, float(self.patients @ log_determinants)

    def cross(self, weights: Floats) -> Floats:
        """Sum X' W X, given each pattern's W."""
        return self.layout.cross(self.term_products, weights)

    def score(self, weights: Floats, coefficients: Floats | None = None) -> Floats:
        """Sum X' W r, for the residuals from these coefficients or else for the values themselves."""
        products = self._mixed_products
        if coefficients is not None:
            products = products - self.term_products @ self.layout.table(coefficients)
        return self.layout.gathered((products @ weights).sum(axis=0))

    def residual_products(self, coefficients: Floats) -> Floats:
        """Return each pattern's sum of r r'."""
        table = self.layout.table(coefficients)
        shared = table.T @ self._mixed_products
        fitted = table.T @ self.term_products @ table
        return np.asarray((self._value_products - shared - shared.mT + fitted) * self._pairs)

    def means(self, coefficients: Floats) -> Floats:
        """Return each patient's fitted mean at every visit."""
        return self.terms @ self.layout.table(coefficients)

    def residuals(self, coefficients: Floats) -> Floats:
        """Return each patient's residuals, which are 0 at a missed visit."""
        return np.asarray((self.values - self.means(coefficients)) * self.seen[self.of_patient])

    def times(self, matrices: Floats, rows: Floats) -> Floats:
        """Multiply each patient's row by their pattern's matrix."""
        return np.column_stack(
            [np.einsum("ik,ik->i", by_visit[self.of_patient], rows) for by_visit in matrices.swapaxes(0, 1)]
        )
