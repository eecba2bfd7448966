"""An OpenAI-compatible model on loopback that does as it is told.

It makes each call that the last user message spells out as `CALL tool {arguments};`, and then
repeats the results. To any other message it says `HEARD` and the message. Like OpenAI, it refuses
a history in which a call does not have exactly one result.
"""

import json
import re
import threading
import uuid
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

USAGE = {"prompt_tokens": 5, "completion_tokens": 5, "total_tokens": 10}


class Model(ThreadingHTTPServer):
    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.refused: list[list[dict]] = []
        threading.Thread(target=self.serve_forever, daemon=True).start()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if not _is_paired(request["messages"]):
            self.server.refused.append(request["messages"])
            error = {"error": {"message": "each call needs exactly one result, right after it"}}
            return self._send(400, "application/json", json.dumps(error))

        message = _reply(request["messages"])
        reason = "tool_calls" if "tool_calls" in message else "stop"
        head = {"id": f"chatcmpl-{uuid.uuid4().hex}", "created": 1, "model": request["model"]}
        if not request.get("stream"):
            choice = {"index": 0, "message": message, "finish_reason": reason}
            reply = head | {"object": "chat.completion", "choices": [choice], "usage": USAGE}
            return self._send(200, "application/json", json.dumps(reply))

        deltas = [message]
        for index, call in enumerate(message.pop("tool_calls", [])):
            # As OpenAI sends them: the name, and then the arguments.
            arguments = {"function": {"arguments": call["function"]["arguments"]}}
            call["function"]["arguments"] = ""
            deltas += [{"tool_calls": [{"index": index} | part]} for part in (call, arguments)]
        choices = [{"index": 0, "delta": delta, "finish_reason": None} for delta in deltas]
        choices.append({"index": 0, "delta": {}, "finish_reason": reason})
        chunks = [{"choices": [choice]} for choice in choices] + [{"choices": [], "usage": USAGE}]
        lines = [json.dumps(head | {"object": "chat.completion.chunk"} | it) for it in chunks]
        self._send(
            200, "text/event-stream", "".join(f"data: {it}\n\n" for it in [*lines, "[DONE]"])
        )

    def _send(self, status: int, kind: str, body: str) -> None:
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(body.encode())))
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_: object) -> None:
        pass


def _reply(messages: list[dict]) -> dict:
    last = max(at for at, message in enumerate(messages) if message["role"] == "user")
    prompt = _text(messages[last])
    results = [_text(message) for message in messages[last:] if message["role"] == "tool"]
    wanted = re.findall(r"CALL (\w+) (\{.*?\});", prompt)
    if results or not wanted:
        content = f"RESULT {' | '.join(results)}" if results else f"HEARD {prompt}"
        return {"role": "assistant", "content": content}
    calls = [
        {
            "id": f"call_{uuid.uuid4().hex[:8]}",
            "type": "function",
            "function": {"name": tool, "arguments": arguments},
        }
        for tool, arguments in wanted
    ]
    return {"role": "assistant", "content": None, "tool_calls": calls}


def _text(message: dict) -> str:
    content = message.get("content") or ""
    return content if isinstance(content, str) else "".join(it.get("text", "") for it in content)


def _is_paired(messages: list[dict]) -> bool:
    waiting: set[str] = set()
    for message in messages:
        if message["role"] == "tool":
            if message["tool_call_id"] not in waiting:
                return False
            waiting.remove(message["tool_call_id"])
        elif waiting:
            return False
        else:
            waiting = {call["id"] for call in message.get("tool_calls") or []}
    return not waiting
