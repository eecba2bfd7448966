"""Answers for Python's tools: `python reference.py TASK` reads a JSON array from standard input,
and prints an array with the task's result for each element."""

import contextlib
import io
import json
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any
from xml.etree import ElementTree


def sse(events: list[object]) -> list[int]:
    """The events as the official encoder writes them."""
    from ag_ui.core import Event
    from ag_ui.encoder import EventEncoder
    from pydantic import TypeAdapter

    models = TypeAdapter(list[Event]).validate_python(events)
    return list("".join(map(EventEncoder().encode, models)).encode())


def validate(stream: str) -> object:
    """The summary that `ag-ui-validate FILE --json` prints."""
    from ag_ui_validate.cli import main

    with tempfile.TemporaryDirectory() as folder, io.StringIO() as printed:
        path = Path(folder, "stream")
        path.write_bytes(stream.encode())
        sys.argv = ["ag-ui-validate", str(path), "--json"]
        with contextlib.redirect_stdout(printed), contextlib.suppress(SystemExit):
            main()
        return json.loads(printed.getvalue())["summary"]


def junit(document: str) -> list[str]:
    """The message of each failure in a JUnit report."""
    return [failure.attrib["message"] for failure in ElementTree.XML(document).iter("failure")]


TASKS: dict[str, Callable[[Any], object]] = {"sse": sse, "validate": validate, "junit": junit}
task = TASKS[sys.argv[1]]
json.dump([task(element) for element in json.load(sys.stdin.buffer)], sys.stdout)
