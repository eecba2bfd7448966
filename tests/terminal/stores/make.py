"""Makes a sample store and its expected output: make.py PROGRAM NEW_FOLDER"""

import json, os, shutil, subprocess, sys
from pathlib import Path

PROGRAM, SAMPLE = Path(sys.argv[1]).resolve(), Path(sys.argv[2])
ROOT = Path("/tmp/countersign-sample")
(ROOT / "work").mkdir(parents=True)


def countersign(*arguments):
    environment = {**os.environ, "COUNTERSIGN_HOME": ROOT / "home"}
    command = [PROGRAM, *arguments, "--json"]
    done = subprocess.run(command, cwd=ROOT / "work", env=environment, capture_output=True)
    assert done.returncode in (0, 3), done
    return json.loads(done.stdout)


def thread(name, runs):
    """Records the runs, and gives the options that play them."""
    start, end = ({"type": it, "threadId": "t", "runId": "r"} for it in ("RUN_STARTED", "RUN_FINISHED"))
    events = [event for run in runs for event in (start, *run, end)]
    (ROOT / name).write_text("".join(json.dumps(event) + "\n" for event in events))
    return "--thread", name, "--replay", ROOT / name


def text(id, delta):
    return {"type": "TEXT_MESSAGE_CHUNK", "messageId": id, "delta": delta}


def write(id, path, content):
    delta = json.dumps({"path": path, "content": content})
    return {"type": "TOOL_CALL_CHUNK", "toolCallId": id, "toolCallName": "write_file", "delta": delta}


def question(turn):
    return turn["interrupts"][0]["id"]


files = {"a.txt": "first", "b.txt": "second", "c.txt": "third", "d.txt": "fourth"}
runs = [[write(f"c{n}", *file)] for n, file in enumerate(files.items(), 1)] + [[text("m1", "Done.")]]
turn = countersign("send", "Write the files", *thread("decided", runs), "--system", "Be brief.")
turn = countersign("deny", question(turn), "--reason", "Not that name")
turn = countersign("approve", question(turn), "--args", '{"path": "b.txt", "content": "edited"}')
countersign("approve", question(turn), "--always")

said, runs = [], []
for n in (1, 2, 3):
    said += [
        {"id": f"u{n}", "role": "user", "content": f"Question {n}"},
        {"id": f"a{n}", "role": "assistant", "content": f"Answer {n}"},
    ]
    state = [{"id": it["id"], "type": it["role"], "content": it["content"]} for it in said]
    runs.append([
        {"type": "STATE_SNAPSHOT", "snapshot": {"messages": state[-1:]}},
        text(f"a{n}", f"Answer {n}"),
        {"type": "STATE_SNAPSHOT", "snapshot": {"messages": state}},
        {"type": "MESSAGES_SNAPSHOT", "messages": list(said)},
    ])
for n in (1, 2, 3):
    countersign("send", f"Question {n}", *thread("snapshots", runs))

runs = [[text("m1", "Writing."), write("c1", "w.txt", "waited for")]]
countersign("send", "Write one more", *thread("waiting", runs), "--system", "Be careful.")

commands = ["audit", "grants", "pending", "threads", "show decided", "show snapshots", "show waiting"]
expected = {command: countersign(*command.split()) for command in commands}
SAMPLE.mkdir()
(SAMPLE / "expected.json").write_text(json.dumps(expected, indent=2) + "\n")
for file in (ROOT / "home" / name for name in ("store.db", "store.db-wal", "store.db-mark")):
    if file.stat().st_size:
        shutil.copy(file, SAMPLE)
shutil.rmtree(ROOT)
