"""AWS Strands, which asks with an interrupt."""

import loopback
from ag_ui_strands import StrandsAgent, StrandsAgentConfig, ToolBehavior, create_strands_app
from strands import Agent, tool
from strands.models.openai import OpenAIModel
from tools import deploy, get_weather

agent = Agent(model=OpenAIModel(model_id="scripted"), tools=[tool(get_weather), tool(deploy)])
config = StrandsAgentConfig(tool_behaviors={"deploy": ToolBehavior(interrupt_on_call=True)})
loopback.serve(create_strands_app(StrandsAgent(agent=agent, name="assistant", config=config)))
