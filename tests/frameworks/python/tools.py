"""The tools that each agent runs itself. Each notes its call in the file that `RAN` names."""

import os


def _note(call: str) -> None:
    with open(os.environ["RAN"], "a", encoding="utf-8") as log:
        print(call, file=log)


def deploy(env: str) -> str:
    """Deploys to an environment."""
    _note(f"deploy {env}")
    return f"deployed {env}"


def get_weather(city: str) -> str:
    """Tells the weather in a city."""
    _note(f"get_weather {city}")
    return f"sunny in {city}"
