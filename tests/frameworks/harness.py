"""One framework's agent on loopback, and a thread of the `countersign` program that talks to it."""

import json
import os
import shutil
import subprocess
import tempfile
import threading
import unittest
from concurrent.futures import Future
from pathlib import Path

from model import Model

HERE = Path(__file__).parent.resolve()
# Only there to turn a hang into a failure.
PATIENCE = 300
NO_TELEMETRY = {
    "AGNO_TELEMETRY": "false",
    "COPILOTKIT_TELEMETRY_DISABLED": "true",
    "DO_NOT_TRACK": "1",
    "LITELLM_LOCAL_MODEL_COST_MAP": "True",
    "MASTRA_TELEMETRY_DISABLED": "1",
    "OTEL_SDK_DISABLED": "true",
}


def python(name: str) -> list[Path]:
    return [HERE / f"python/.venvs/{name}/bin/python", HERE / f"python/{name}_agent.py"]


def node(name: str) -> list[Path]:
    return [Path(shutil.which("node") or "node"), HERE / f"node/{name}.js"]


class Harness(unittest.TestCase):
    command: list[Path]
    path = "/"
    maxDiff = None

    @classmethod
    def setUpClass(cls) -> None:
        cls.model = cls.enterClassContext(Model())
        cls.addClassCleanup(cls.model.shutdown)
        folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        cls.calls_file, cls.log = folder / "ran", []
        # With no other environment, no service that a developer has set up hears of the test.
        environment = NO_TELEMETRY | {
            "HOME": str(folder),
            "OPENAI_API_KEY": "none",
            "OPENAI_BASE_URL": cls.model.url,
            "PYTHONPATH": str(HERE.parent / "peers/python"),
            "RAN": str(cls.calls_file),
        }
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        agent = subprocess.Popen(cls.command, cwd=folder, env=environment, text=True, **pipes)
        cls.enterClassContext(agent)
        cls.addClassCleanup(agent.kill)
        url: Future[str] = Future()

        def read_log() -> None:
            for line in agent.stdout:
                cls.log.append(line)
                if line.startswith("Listening on "):
                    url.set_result(line.split()[-1])
            if not url.done():
                url.set_exception(RuntimeError(f"the agent did not start:\n{''.join(cls.log)}"))

        threading.Thread(target=read_log, daemon=True).start()
        cls.url = url.result(PATIENCE) + cls.path

    def setUp(self) -> None:
        self.home = self.enterContext(tempfile.TemporaryDirectory())
        self.files = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.thread = self._testMethodName
        self.calls_file.write_text("")
        self.model.refused.clear()
        self.log.clear()

    def tearDown(self) -> None:
        self.assertEqual(self.model.refused, [], "the model was sent a call without its one result")

    def countersign(self, *words: str):
        """Runs one command in a process of its own, so every step is also a restart."""
        ended = subprocess.run(
            [os.environ["COUNTERSIGN"], *words, "--json"],
            env={"COUNTERSIGN_HOME": self.home},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=PATIENCE,
            check=False,
        )
        self.said = ended.stderr
        return json.loads(ended.stdout)

    def send(self, text: str) -> dict:
        where = ["--agent", self.url, "--dir", str(self.files), "--thread", self.thread]
        return self.countersign("send", text, *where)

    def expect(self, turn: dict, status: str) -> None:
        self.assertEqual(turn["status"], status, f"{turn}\n{self.said}\n{''.join(self.log)}")

    def questions(self, turn: dict) -> list[dict]:
        self.expect(turn, "waiting")
        return turn["interrupts"]

    def reply(self, turn: dict) -> str:
        self.expect(turn, "idle")
        return turn["text"]

    def audit(self) -> list[dict]:
        return self.countersign("audit", "--thread", self.thread)

    def ran(self) -> tuple[list[str], list[str]]:
        """What has run in the agent, and the files that the client has written."""
        agents = self.calls_file.read_text().splitlines()
        return agents, sorted(file.name for file in self.files.iterdir())
