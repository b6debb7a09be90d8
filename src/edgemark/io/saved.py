"""Results to and from a folder. docs/results.md describes the format, which later releases must open."""

import json
from collections.abc import Callable, Mapping
from hashlib import sha256
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from edgemark.errors import InputError
from edgemark.graph.graph import Graph
from edgemark.io.documents import text_of
from edgemark.results.discovery import Discovery
from edgemark.results.tables import columns_of, csv_of, table_of
from edgemark.version import __version__

FORMAT = "edgemark-result"
FORMAT_VERSION = 1
RESULT_FILE = "result.json"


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


def save(result: Discovery, folder: str | PathLike[str], figures: Mapping[str, bytes]) -> Path:
    """Write the result, its tables and `figures`, replacing only what an earlier save wrote."""
    folder = Path(folder).expanduser()
    contents = {"edges.csv": csv_of(result.edges), **figures}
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
    try:
        _refuse_overwriting(folder, contents, result.files)
        _write_together(folder, contents)
    except OSError as error:
        raise InputError(f"{folder}: cannot save here ({error.strerror}). Choose another folder.") from None
    return folder / RESULT_FILE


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


def _refuse_overwriting(folder: Path, contents: Mapping[str, bytes], inputs: Mapping[str, str]) -> None:
    """A file may be replaced only if the result beside it vouches for it, and it is not an input."""
    earlier = _earlier_outputs(folder / RESULT_FILE)
    for name, content in contents.items():
        file = folder / name
        if not file.exists():
            continue
        present = file.read_bytes()
        if present == content:
            continue
        digest = sha256(present).hexdigest()
        if digest in inputs.values():
            raise InputError(f"{file} is an input of this result, and would be lost. Choose another folder.")
        if digest != earlier.get(name):
            raise InputError(
                f"{file} would be lost: edgemark did not write it, or it has been edited since. "
                "Move it, or choose another folder."
            )


def _earlier_outputs(file: Path) -> dict[str, str]:
    """The SHA-256 of each file of the result saved here, itself included; empty if there is none."""
    try:
        return {**_document(file)["outputs"], RESULT_FILE: sha256(file.read_bytes()).hexdigest()}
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
