"""Serves an app on a free loopback port for as long as the test that started it lives."""

import os
import socket
import sys
import threading

import uvicorn
from starlette.types import ASGIApp


def serve(app: ASGIApp) -> None:
    listener = socket.create_server(("127.0.0.1", 0))
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    print(f"Listening on http://127.0.0.1:{listener.getsockname()[1]}", file=sys.stderr, flush=True)
    uvicorn.Server(uvicorn.Config(app, log_level="warning")).run(sockets=[listener])


def _exit_with_parent() -> None:
    # The test holds the other end of standard input, so this returns even if the test is killed.
    sys.stdin.read()
    os._exit(0)
