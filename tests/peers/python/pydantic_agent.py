"""A pydantic-ai agent behind its AG-UI adapter.

The user's message is the model's script: a JSON list of the calls to make. Once they are answered,
the model repeats the results, so a test can see exactly what reached it.
"""

import json
from collections.abc import AsyncIterator

from fastapi import FastAPI, Request, Response
from pydantic_ai import Agent, DeferredToolRequests
from pydantic_ai.messages import ModelMessage, ToolReturnPart, UserPromptPart
from pydantic_ai.models.function import AgentInfo, DeltaToolCall, DeltaToolCalls, FunctionModel
from pydantic_ai.ui.ag_ui import AGUIAdapter

import loopback


async def reply(messages: list[ModelMessage], _: AgentInfo) -> AsyncIterator[str | DeltaToolCalls]:
    parts = messages[-1].parts
    if isinstance(parts[-1], UserPromptPart):
        for index, call in enumerate(json.loads(str(parts[-1].content))):
            yield {index: DeltaToolCall(call["name"])}
            yield {index: DeltaToolCall(json_args=json.dumps(call["input"]))}
    else:
        yield "\n".join(p.model_response_str() for p in parts if isinstance(p, ToolReturnPart))


agent = Agent(FunctionModel(stream_function=reply), output_type=[str, DeferredToolRequests])
app = FastAPI()


@agent.tool_plain(requires_approval=True)
def pay(amount: int) -> dict[str, int]:
    """Pay."""
    return {"paid": amount}


@app.post("/")
async def run(request: Request) -> Response:
    return await AGUIAdapter.dispatch_request(request, agent=agent)


loopback.serve(app)
