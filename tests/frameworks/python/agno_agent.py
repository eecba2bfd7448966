"""Agno, which asks with an unanswered call to the tool itself."""

import loopback
from agno.agent import Agent
from agno.db.in_memory import InMemoryDb
from agno.models.openai import OpenAIChat
from agno.os import AgentOS
from agno.os.interfaces.agui import AGUI
from agno.tools import tool
from tools import deploy, get_weather

agent = Agent(
    model=OpenAIChat(id="scripted"),
    db=InMemoryDb(),
    tools=[get_weather, tool(requires_confirmation=True)(deploy)],
    telemetry=False,
)
loopback.serve(AgentOS(agents=[agent], interfaces=[AGUI(agent=agent)], telemetry=False).get_app())
