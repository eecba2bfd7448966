"""Prints the typed views and commands for one language: `main.py kotlin` or `main.py swift`."""

import importlib
import sys

import model

if __name__ == "__main__":
    if sys.argv[1:] not in (["kotlin"], ["swift"]):
        sys.exit(__doc__)
    text: str = importlib.import_module(sys.argv[1]).emit(model.declarations())
    sys.stdout.buffer.write(text.encode())
