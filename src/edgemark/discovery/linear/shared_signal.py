"""Whether to take a global signal out before the search."""

import math

from edgemark.data.sample import Sample
from edgemark.diagnostics.global_signal import moves_together, without_global_signal
from edgemark.discovery.linear.misfit import misfit
from edgemark.discovery.linear.order_search import order_search
from edgemark.discovery.linear.prices import as_one_subject, default_level, price_at_level
from edgemark.discovery.linear.rows import Rows, independent, serial
from edgemark.discovery.linear.task import Task
from edgemark.numerics.arrays import Bools

_LEAST_MISFIT = 1.2


def cleared_of_global_signal(task: Task, in_time: bool) -> tuple[Sample, list[str]]:
    """The task's sample, less a global signal if asked, or if that makes a misfit graph much simpler."""
    settings, sample = task.settings, task.sample
    if settings.remove_global:
        return without_global_signal(sample), ["Each subject's mean over the variables was regressed out."]
    is_open = settings.remove_global is None and not settings.is_published and task.skeleton is None
    if not (is_open and moves_together(sample)):
        return sample, []
    rows, dag = _quick_search(task, sample, in_time)
    # A few measured variables that drive all the others also move together, but their graph fits.
    if not misfit(rows, dag, task.constraints.allowed, _LEAST_MISFIT):
        return sample, []
    cleared = without_global_signal(sample)
    before, after = dag.sum(), _quick_search(task, cleared, in_time)[1].sum()
    if after + len(sample.names) / 2 >= before:
        return sample, []
    return cleared, [
        f"The variables share a global signal, which was regressed out: a quick search finds {before:,} "
        f"edges with it and {after:,} without. To keep it, pass remove_global=False."
    ]


def _quick_search(task: Task, sample: Sample, in_time: bool) -> tuple[Rows, Bools]:
    rows = serial(sample) if in_time else independent(sample)
    fit = as_one_subject(rows)
    # About the power that the subjects have when each keeps its own coefficients.
    fit = fit._replace(rows=fit.rows / math.sqrt(len(sample.lengths)))
    price = price_at_level(fit, rows, default_level(fit), task.most_required)
    return rows, (order_search(fit, price, task.constraints, effort=0, seed=task.settings.rng, jobs=1).dag)
