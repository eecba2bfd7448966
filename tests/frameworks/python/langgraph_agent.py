"""LangGraph, which asks with an `on_interrupt` event: from LangChain's middleware, or from a tool."""

import loopback
from ag_ui_langgraph import add_langgraph_fastapi_endpoint
from copilotkit import CopilotKitMiddleware, LangGraphAGUIAgent
from fastapi import FastAPI
from langchain.agents import create_agent
from langchain.agents.middleware import HumanInTheLoopMiddleware
from langchain_openai import ChatOpenAI
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import interrupt
from tools import deploy, get_weather


def release(env: str) -> str:
    """Deploys, if the answer to its question is anything that Python takes for true."""
    return deploy(env) if interrupt(f"Release to {env}?") else "not released"


graph = create_agent(
    ChatOpenAI(model="scripted"),
    tools=[get_weather, deploy, release],
    middleware=[HumanInTheLoopMiddleware(interrupt_on={"deploy": True}), CopilotKitMiddleware()],
    checkpointer=InMemorySaver(),
)
app = FastAPI()
add_langgraph_fastapi_endpoint(app, LangGraphAGUIAgent(name="assistant", graph=graph))
loopback.serve(app)
