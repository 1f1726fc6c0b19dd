"""Concurrent loops of the Python SDK's tool runner, one streamed and one not."""

import os
from concurrent.futures import ThreadPoolExecutor

import anthropic

client = anthropic.Anthropic()


@anthropic.beta_tool
def get_weather(city: str) -> str:
    """Get the weather in a city."""
    return f"{os.environ.get('WEATHER', 'Hail')} in {city}"


def ask(city: str, stream: bool) -> str:
    message = client.beta.messages.tool_runner(
        model="claude-opus-5",
        max_tokens=1000,
        tools=[get_weather],
        messages=[{"role": "user", "content": f"What is the weather in {city}?"}],
        stream=stream,
    ).until_done()
    return f"{message.id} {message.content[-1].text}"


with ThreadPoolExecutor() as pool:
    print("\n".join(pool.map(ask, ["Oslo", "Lima"], [False, True])))
