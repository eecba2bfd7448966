"""A LangGraph graph behind `ag-ui-langgraph`.

It asks how many copies of the card that the user names to add, and adds them to the deck in the
shared state.
"""

from typing import Any

from ag_ui_langgraph import LangGraphAgent, add_langgraph_fastapi_endpoint
from fastapi import FastAPI
from langchain_core.language_models import GenericFakeChatModel
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.types import interrupt

import loopback

COPIES = {
    "type": "object",
    "properties": {"copies": {"type": "integer", "minimum": 1, "maximum": 4}},
    "required": ["copies"],
}


class State(MessagesState):
    deck: list[str]


async def add_card(state: State) -> dict[str, Any]:
    card = state["messages"][-1].text
    question = {"reason": "input_required", "message": f"How many {card}?", "responseSchema": COPIES}
    answer = interrupt(question)
    return {"deck": state["deck"] + [card] * answer.get("copies", 0)}


async def report(state: State) -> dict[str, Any]:
    model = GenericFakeChatModel(messages=iter([f"The deck has {len(state['deck'])} cards"]))
    return {"messages": [await model.ainvoke(state["messages"])]}


graph = StateGraph(State).add_sequence([add_card, report]).add_edge(START, "add_card")
agent = LangGraphAgent(
    name="deck",
    graph=graph.compile(checkpointer=InMemorySaver()),
    # Without this, an interrupt is only a custom event in a run that claims success.
    emit_interrupt_outcome=True,
)
app = FastAPI()
add_langgraph_fastapi_endpoint(app, agent)
loopback.serve(app)
