"""`edgemark discover`."""

from collections.abc import Sequence
from typing import Annotated

from cyclopts import Group, Parameter

from edgemark.cli.interruption import abandoned_on_interrupt
from edgemark.cli.parameters import Switch, check_out, kinds_of, separator_of, subject_of
from edgemark.cli.progress import progress
from edgemark.cli.terminal import show, show_json

_OUTPUT = Parameter(group=Group("Output", sort_key=1))
_METHOD = Parameter(group=Group("Method", sort_key=2))
_READING = Parameter(group=Group("Reading", sort_key=3))


def discover(
    files: list[str],
    /,
    *,
    out: Annotated[str | None, _OUTPUT] = None,
    json: Annotated[Switch, _OUTPUT] = False,
    method: Annotated[str, _METHOD] = "auto",
    orient: Annotated[str, _METHOD] = "auto",
    knowledge: Annotated[str | None, _METHOD] = None,
    exogenous: Annotated[list[str] | None, _METHOD] = None,
    skeleton: Annotated[str | None, _METHOD] = None,
    hidden: Annotated[bool | None, _METHOD] = None,
    signal: Annotated[str, _METHOD] = "auto",
    certainty: Annotated[float, _METHOD] = 0.8,
    penalty: Annotated[float | None, _METHOD] = None,
    no_triangles: Annotated[Switch, _METHOD] = False,
    remove_global: Annotated[bool | None, _METHOD] = None,
    effort: Annotated[int | None, _METHOD] = None,
    time: Annotated[bool | None, _METHOD] = None,
    jobs: Annotated[int | None, _METHOD] = None,
    rng: Annotated[int, _METHOD] = 0,
    subject: Annotated[str | None, _READING] = None,
    no_subject: Annotated[Switch, _READING] = False,
    kinds: Annotated[list[str] | None, _READING] = None,
    missing: Annotated[list[str] | None, _READING] = None,
    header: Annotated[bool | None, _READING] = None,
    separator: Annotated[str | None, _READING] = None,
    decimal: Annotated[str | None, _READING] = None,
    encoding: Annotated[str, _READING] = "utf-8",
    array: Annotated[list[str] | None, _READING] = None,
    transpose: Annotated[Switch, _READING] = False,
) -> Sequence[str]:
    """Find the causal graph of one table or many subjects.

    Args:
        files: Delimited text, .npy or .npz files, one a subject; or their folder, or a glob.
        out: A folder to save result.json, edges.csv and graph.png in.
        json: Print one JSON object in place of the summary.
        method: linear, which auto picks; or, as published, ges or images.
        orient: auto; none for the equivalence class; or a rule: r1 to r4, skew, rskew, tanh, patel, fask.
        knowledge: A Tetrad knowledge file.
        exogenous: A variable with no cause among the others, such as a stimulus. Repeatable.
        skeleton: An edge table or saved result, whose edges are directed in place of a search.
        hidden: Whether hidden common causes are allowed. Every method assumes that there are none.
        signal: bold if the series are fMRI; generic never to assume so; auto to do so only on evidence.
        certainty: The least probability at which non-Gaussian evidence draws an arrow; 0.5 directs all.
        penalty: The BIC's penalty discount, in place of the default cost of a parent.
        no_triangles: Raise the penalty until no three variables are all adjacent.
        remove_global: Whether to regress out the mean of all variables. Chosen from the data if not given.
        effort: Rounds of further search; 0 is the quickest. Chosen by size if not given.
        time: Whether rows are consecutive in time. Inferred if not given.
        jobs: Workers. Every core if not given.
        rng: The seed.
        subject: The column that names each row's subject. Inferred if not given.
        no_subject: Take no column to name the subjects.
        kinds: NAME=KIND, the kind being continuous, discrete, categorical or ignore. Repeatable.
        missing: A further spelling of a missing value, such as '<0.01' or -999. Repeatable.
        header: Whether text starts with a row of names. Inferred if not given.
        separator: The character between cells, tab, or ' ' for any run of blanks. Inferred if not given.
        decimal: The decimal mark, a point or a comma. Inferred if not given.
        encoding: The encoding of text files.
        array: The array of an .npz file to read. Repeatable.
        transpose: Each row of the files is a variable.
    """
    check_out(out)
    with abandoned_on_interrupt(), progress():
        import edgemark as em
        from edgemark.cli.summaries import discovery_lines
        from edgemark.io.saved import check_folder, digests_of

        data = em.read(
            files,
            subject=subject_of(subject, no_subject),
            time=time,
            kinds=kinds_of(kinds),
            missing=missing,
            header=header,
            separator=separator_of(separator),
            decimal=decimal,
            encoding=encoding,
            array=array,
            transpose=transpose,
        )
        if out is not None:
            check_folder(out, {**data.files, **digests_of(knowledge, skeleton)})
        found = em.discover(
            data,
            method=method,
            orient=orient,
            knowledge=knowledge,
            exogenous=exogenous,
            skeleton=skeleton,
            hidden=hidden,
            signal=signal,
            certainty=certainty,
            penalty=penalty,
            no_triangles=no_triangles,
            remove_global=remove_global,
            effort=effort,
            jobs=jobs,
            rng=rng,
        )
    # Printed first, so that a disk that has filled up does not cost the whole result.
    if json:
        show_json(found.to_dict())
    else:
        show(*discovery_lines(found, data), "")
    if out is None:
        return found.notes
    return [*found.notes, f"Saved result.json, edges.csv and graph.png in {found.save(out).parent}."]
