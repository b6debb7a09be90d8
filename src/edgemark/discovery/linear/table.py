"""The edge table: each edge with its strength, in the group and among subjects."""

from typing import Any

import numpy as np
import pandas as pd

from edgemark.data.sample import Sample
from edgemark.discovery.linear.directions import Directions
from edgemark.discovery.linear.pairs import partials

Row = tuple[str, str, str]


def edge_table(sample: Sample, directions: Directions) -> tuple[list[Row], pd.DataFrame]:
    """The edges, sorted, alone and with their evidence.

    An arrow's strength is its standardised coefficient among its target's parents. An undirected edge has
    the partial correlation given both ends' parents, and the arrows of a 2-cycle share that between them.
    """
    pairs, forward, backward, probability, imbalance = directions
    cycle, undirected = forward & backward, ~(forward | backward)
    as_listed, turned = np.flatnonzero(forward | undirected), np.flatnonzero(backward)
    ends = np.concatenate([pairs[as_listed], pairs[turned, ::-1]])
    pair = np.concatenate([as_listed, turned])
    order = np.lexsort((ends[:, 1], ~undirected[pair], ends[:, 0]))
    ends, pair, is_turned = ends[order], pair[order], order >= len(as_listed)
    cycle, undirected = cycle[pair], undirected[pair]

    parents = directions.arrows(len(sample.names)).T
    given = parents[ends[:, 1]] | (parents[ends[:, 0]] & (cycle | undirected)[:, None])
    fitted = partials(sample.correlations, sample.present, ends, given)
    # Where no subject has the whole family, the pair alone is better than nothing.
    if (unseen := np.logical_and.reduce(np.isnan(fitted.slope), axis=1)).any():
        fitted = partials(sample.correlations, sample.present, ends, given & ~unseen[:, None])
    share = (fitted.correlation + np.where(is_turned, -imbalance[pair], imbalance[pair])[:, None]) / 2
    each = np.where(cycle[:, None], share, np.where(undirected[:, None], fitted.correlation, fitted.slope))

    seen = ~np.isnan(each)
    each, subjects = np.where(seen, each, 0), seen.sum(axis=1)
    count = np.where(subjects > 0, subjects, np.nan)
    strength = each.sum(axis=1) / count
    sign = (strength > 0).astype(np.int64) - (strength < 0)
    sources, targets = ([sample.names[i] for i in end] for end in ends.T.tolist())
    marks = ["---" if is_open else "-->" for is_open in undirected.tolist()]
    columns: dict[str, Any] = {
        "source": sources,
        "mark": marks,
        "target": targets,
        "strength": strength,
        "sign": sign,
        "probability": np.where(is_turned & ~cycle, 1 - probability[pair], probability[pair]),
    }
    if len(sample.lengths) > 1:
        squares = (seen * (each - strength[:, None]) ** 2).sum(axis=1)
        columns["strength_sd"] = np.sqrt(squares / np.where(subjects > 1, subjects - 1, np.nan))
        columns["sign_agreement"] = (each * sign[:, None] > 0).sum(axis=1) / count
        columns["subjects"] = subjects
    table = pd.DataFrame(columns, copy=False)
    if not len(table):
        table = table.astype(dict.fromkeys(("source", "mark", "target"), str))
    return list(zip(sources, marks, targets, strict=True)), table
