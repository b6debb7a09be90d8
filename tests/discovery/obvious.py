"""Slow, obvious versions of the score and the searches, and small problems to try them on."""

from functools import cache
from itertools import combinations, permutations, product

import numpy as np

from edgemark.discovery.linear.score import Fit, Price
from edgemark.graph.knowledge import Constraints


def random_weights(rng, size, density=0.5):
    dag = np.triu(rng.random((size, size)) < density, 1)
    order = rng.permutation(size)
    return (dag * rng.uniform(0.3, 1, dag.shape) * rng.choice([-1, 1], dag.shape))[np.ix_(order, order)]


def exact_correlation(weights, rng):
    mixing = np.linalg.inv(np.eye(len(weights)) - weights)
    covariance = mixing.T @ np.diag(rng.uniform(0.5, 2, len(weights))) @ mixing
    return covariance / np.sqrt(np.outer(covariance.diagonal(), covariance.diagonal()))


def sampled_fit(rng, size, lengths, density=0.5):
    mixing = np.linalg.inv(np.eye(size) - random_weights(rng, size, density))
    correlations = [np.corrcoef((rng.normal(size=(rows, size)) @ mixing).T) for rows in lengths]
    return Fit(np.array(correlations), np.ones((len(lengths), size), bool), np.array(lengths, float))


def flat_price(fit, cost):
    subjects, size = fit.present.shape
    table = np.tile(cost * np.maximum(np.arange(subjects + 1.0), 1), (size + 1, 1))
    table[-1] = np.inf
    return Price(table, np.zeros((size, size)))


def no_constraints(size):
    return Constraints(~np.eye(size, dtype=bool), np.zeros((size, size), bool), np.zeros((size, size), bool))


def random_constraints(rng, size):
    required = (random_weights(rng, size, 0.12) != 0).copy()
    allowed = (rng.random((size, size)) < 0.8) | required
    return Constraints(allowed & ~required.T & ~np.eye(size, dtype=bool), required, required)


def residual_variance(correlation, node, parents):
    family = [node, *parents]
    return 1 / np.linalg.inv(correlation[np.ix_(family, family)])[0, 0]


def family_loss(fit, cost):
    @cache
    def loss(node, parents):
        fits = [np.log(residual_variance(matrix, node, parents)) for matrix in fit.correlations]
        return fit.rows @ fits + cost * len(fit.rows) * len(parents)

    return loss


def dag_loss(loss, dag):
    return sum(loss(node, tuple(np.flatnonzero(dag[:, node]))) for node in range(len(dag)))


def least_loss(loss, constraints):
    """Over every order, and every parent set that it allows."""

    @cache
    def best(node, earlier):
        needed = set(np.flatnonzero(constraints.required[:, node]))
        offered = [other for other in earlier if constraints.allowed[other, node]]
        sets = (each for count in range(len(offered) + 1) for each in combinations(offered, count))
        return min((loss(node, each) for each in sets if needed <= set(each)), default=np.inf)

    orders = permutations(range(len(constraints.allowed)))
    return min(sum(best(node, tuple(sorted(order[:i]))) for i, node in enumerate(order)) for order in orders)


def is_acyclic(dag):
    return not np.linalg.matrix_power(dag.astype(int), len(dag)).any()


def colliders(dag):
    apart = ~(dag | dag.T)
    return {
        (a, child, b)
        for child in range(len(dag))
        for a, b in combinations(np.flatnonzero(dag[:, child]), 2)
        if apart[a, b]
    }


def equivalents(dag, allowed):
    edges, wanted = np.argwhere(dag), colliders(dag)
    for flips in product((False, True), repeat=len(edges)):
        other = np.zeros_like(dag)
        for (a, b), flip in zip(edges, flips, strict=True):
            other[(b, a) if flip else (a, b)] = True
        if not (other & ~allowed).any() and colliders(other) == wanted and is_acyclic(other):
            yield other


def neighbours(dag, phase, constraints):
    """Every DAG that one insertion, deletion or turn makes of a DAG equivalent to `dag`."""
    for start in equivalents(dag, constraints.allowed):
        for a, b in np.argwhere(constraints.allowed):
            other = start.copy()
            other[a, b], other[b, a] = phase != "delete", False
            applies = {
                "insert": not (start[a, b] or start[b, a]),
                "delete": start[a, b] and not constraints.required[a, b],
                "turn": start[b, a],
            }
            if applies[phase] and is_acyclic(other):
                yield other


def greedy_search(loss, constraints):
    """GES by its definition."""
    dag, moved = constraints.required, True
    while moved:
        moved = False
        for phase in ("insert", "delete", "turn"):
            while True:
                best = min(neighbours(dag, phase, constraints), key=lambda g: dag_loss(loss, g), default=dag)
                if dag_loss(loss, best) > dag_loss(loss, dag) - 1e-4:
                    break
                dag, moved = best, True
    return dag
