"""Results to and from a folder. docs/results.md describes the format, which later releases must open."""

import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from hashlib import sha256
from os import R_OK, PathLike, access, fspath
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import Any

from edgemark.errors import InputError
from edgemark.graph.graph import Graph
from edgemark.io.documents import text_of
from edgemark.results.discovery import Discovery
from edgemark.results.tables import columns_of, csv_of, table_of
from edgemark.version import __version__

FORMAT = "edgemark-result"
FORMAT_VERSION = 1
RESULT_FILE, EDGES_FILE, FIGURE_FILE = "result.json", "edges.csv", "graph.png"


def load(path: str | PathLike[str]) -> Discovery:
    """The result saved in a result.json, or in the folder that holds one."""
    file = Path(path).expanduser()
    if file.is_dir():
        file /= RESULT_FILE
    document = _document(file)
    try:
        return _READERS[document["type"]](document)
    except (KeyError, TypeError, ValueError, OverflowError) as error:
        fault = f"it lacks {error}" if isinstance(error, KeyError) else str(error).rstrip(".")
        raise InputError(f"{file}: this result is damaged ({fault}). Save it again.") from None


def save(result: Discovery, folder: str | PathLike[str], png: bytes) -> Path:
    """Write the result, its table and its figure, replacing only what an earlier save wrote."""
    folder = Path(folder).expanduser()
    contents = {EDGES_FILE: csv_of(result.edges), FIGURE_FILE: png}
    document = {
        "format": FORMAT,
        "format_version": FORMAT_VERSION,
        "package_version": __version__,
        "type": "discovery",
        **result.to_dict(),
        "columns": {"edges": columns_of(result.edges)},
        "outputs": {name: sha256(content).hexdigest() for name, content in contents.items()},
    }
    text = json.dumps(document, indent=1, allow_nan=False)
    contents[RESULT_FILE] = f"{text}\n".encode()
    check_folder(folder, result.files)
    with _refusing_os_errors(folder):
        _write_together(folder, contents)
    return folder / RESULT_FILE


def check_folder(folder: str | PathLike[str], inputs: Mapping[str, str]) -> None:
    """Refuse a folder where saving would fail or lose a file. `inputs` gives the SHA-256 of each input.

    A file may be replaced only if the result beside it vouches for it, and it is not an input.
    """
    folder = Path(folder).expanduser()
    with _refusing_os_errors(folder):
        if folder.exists() and not folder.is_dir():
            raise InputError(f"{folder}: expected a folder to save in, found a file. Choose another name.")
        # Only writing shows that it can be done: permissions miss a read-only or full disk.
        TemporaryFile(dir=next(filter(Path.exists, (folder, *folder.absolute().parents)))).close()
        _refuse_loss(folder, inputs)


@contextmanager
def _refusing_os_errors(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"{folder}: cannot save here ({error.strerror}). Choose another folder.") from None


def _refuse_loss(folder: Path, inputs: Mapping[str, str]) -> None:
    earlier = _earlier_outputs(folder / RESULT_FILE)
    for file in filter(Path.exists, (folder / name for name in (RESULT_FILE, EDGES_FILE, FIGURE_FILE))):
        digest = digest_of(file) if file.is_file() else "not a file"
        if digest in inputs.values():
            raise InputError(f"{file} is an input of this result, and would be lost. Choose another folder.")
        if digest != earlier.get(file.name):
            raise InputError(
                f"{file} would be lost: it is not part of a saved result, or has been edited since. "
                "Move it, or choose another folder."
            )


def is_saved_table(file: Path) -> bool:
    """Whether `file` is the unedited edge table of the result saved beside it."""
    if file.name != EDGES_FILE or not file.is_file():
        return False
    return _earlier_outputs(file.with_name(RESULT_FILE)).get(EDGES_FILE) == digest_of(file)


def digest_of(file: Path) -> str:
    return sha256(file.read_bytes()).hexdigest()


def digests_of(*given: object) -> dict[str, str]:
    """The SHA-256 of those of `given` that are files, so that saving cannot overwrite them."""
    paths = {fspath(each): Path(each).expanduser() for each in given if isinstance(each, str | PathLike)}
    # Whoever reads a file reports what is wrong with it.
    return {name: digest_of(path) for name, path in paths.items() if access(path, R_OK) and path.is_file()}


def _document(file: Path) -> dict[str, Any]:
    """The content of a result file that this release can read."""
    try:
        document = json.loads(text_of(file))
    except json.JSONDecodeError as error:
        raise InputError(
            f"{file}, line {error.lineno}: expected JSON ({error.msg}). The file is cut short or is not a "
            f"saved result. Give the {RESULT_FILE} that edgemark wrote, or save the result again."
        ) from None
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise InputError(
            f"{file}: this is not a result saved by edgemark. Give the {RESULT_FILE} that .save() or "
            "--out wrote."
        )
    version, result_type = document.get("format_version"), document.get("type")
    if not (isinstance(version, int) and isinstance(result_type, str)):
        raise InputError(f"{file}: this result is damaged (it lacks its version or type). Save it again.")
    if version > FORMAT_VERSION or result_type not in _READERS:
        raise InputError(
            f'{file}: edgemark {document.get("package_version")} saved this "{result_type}" result in format '
            f"{version}, which edgemark {__version__} cannot read. Upgrade edgemark."
        )
    return document


def _discovery(document: dict[str, Any]) -> Discovery:
    graph = document["graph"]
    edges = [(edge["source"], edge["mark"], edge["target"]) for edge in graph["edges"]]
    return Discovery(
        graph=Graph(graph["names"], edges, graph["kind"]),
        edges=table_of(document["edges"], document["columns"]["edges"]),
        notes=tuple(document["notes"]),
        settings=dict(document["settings"]),
        files=dict(document["files"]),
    )


_READERS: dict[str, Callable[[dict[str, Any]], Discovery]] = {"discovery": _discovery}


def _earlier_outputs(file: Path) -> dict[str, str]:
    """The SHA-256 of each file of the result saved here, itself included; empty if there is none."""
    try:
        return {**_document(file)["outputs"], RESULT_FILE: digest_of(file)}
    except (InputError, KeyError, TypeError):
        return {}


def _write_together(folder: Path, contents: Mapping[str, bytes]) -> None:
    """Write everything aside, then rename: an interruption leaves the earlier files or the new ones."""
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".saving-", dir=folder) as temporary:
        staging = Path(temporary)
        for name, content in contents.items():
            (staging / name).write_bytes(content)
        try:
            _move_all(staging, folder)
        except KeyboardInterrupt:
            _move_all(staging, folder)
            raise


def _move_all(staging: Path, folder: Path) -> None:
    for file in sorted(staging.iterdir()):
        file.replace(folder / file.name)
