import numpy as np
import pandas as pd

import edgemark as em
from tests.contract.methods import each_method


def small_noisy_data(seed):
    """Every other one lacks a variable that has the most effects, which is then a hidden cause."""
    rng = np.random.default_rng(seed)
    made = em.simulate.linear(
        variables=int(rng.integers(4, 9)),
        rows=int(rng.integers(30, 200)),
        degree=3,
        noise=str(rng.choice(["gaussian", "right-skewed", "mixed-skew", "uniform"])),
        rng=rng,
    )
    data = pd.DataFrame(made.data.subjects[0].runs[0], columns=made.data.names)
    busiest = max(made.graph.names, key=lambda name: len(made.graph.children(name)))
    return data.drop(columns=busiest) if seed % 2 else data


@each_method("graph")
def test_each_graph_is_legal_for_its_kind_and_agrees_with_its_table(method):
    for seed in range(200):
        result = method(small_noisy_data(seed))
        assert not result.graph.problems(), f"seed {seed}"
        assert set(result.graph.edges) == method.findings(result), f"seed {seed}"
