"""Microsoft's Agent Framework, which asks with an interrupt and a made-up call."""

import loopback
from agent_framework import Agent, tool
from agent_framework_ag_ui import add_agent_framework_fastapi_endpoint
from agent_framework_openai import OpenAIChatCompletionClient
from fastapi import FastAPI
from tools import deploy, get_weather

agent = Agent(
    name="assistant",
    client=OpenAIChatCompletionClient(model="scripted"),
    tools=[tool(get_weather), tool(deploy, approval_mode="always_require")],
)
app = FastAPI()
add_agent_framework_fastapi_endpoint(app, agent, "/", single_user=True)
loopback.serve(app)
