"""Google's ADK, which asks with a call to `adk_request_confirmation`."""

import loopback
from ag_ui_adk import ADKAgent, AGUIToolset, add_adk_fastapi_endpoint
from fastapi import FastAPI
from google.adk.agents import LlmAgent
from google.adk.models.lite_llm import LiteLlm
from google.adk.tools import FunctionTool
from tools import deploy, get_weather

agent = LlmAgent(
    name="assistant",
    model=LiteLlm(model="openai/scripted"),
    tools=[get_weather, FunctionTool(deploy, require_confirmation=True), AGUIToolset()],
)
app = FastAPI()
add_adk_fastapi_endpoint(app, ADKAgent(adk_agent=agent, app_name="app", user_id="user"))
loopback.serve(app)
