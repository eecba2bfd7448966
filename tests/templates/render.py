"""Renders chat templates with Jinja2, set up as the transformers library sets it up.

Reads {"templates": [source], "chats": [variables]}, and writes for each template a list with
{"Ok": text} or {"Err": reason} for each chat.
"""

import json
import sys

from jinja2 import TemplateError
from jinja2.ext import Extension, loopcontrols
from jinja2.sandbox import ImmutableSandboxedEnvironment


class Generation(Extension):
    """A block that marks what a trainer scores, and renders as its body."""

    tags = {"generation"}

    def parse(self, parser):
        next(parser.stream)
        return parser.parse_statements(["name:endgeneration"], drop_needle=True)


def tojson(value, ensure_ascii=False, indent=None, separators=None, sort_keys=False):
    return json.dumps(
        value, ensure_ascii=ensure_ascii, indent=indent, separators=separators, sort_keys=sort_keys
    )


def raise_exception(reason):
    raise TemplateError(reason)


def render_all(source, chats):
    try:
        template = environment.from_string(source)
    except TemplateError as error:
        return [{"Err": repr(error)} for _ in chats]
    return [render(template, chat) for chat in chats]


def render(template, chat):
    try:
        return {"Ok": template.render(chat)}
    except Exception as error:  # A template can raise whatever Python can.
        return {"Err": repr(error)}


environment = ImmutableSandboxedEnvironment(
    trim_blocks=True, lstrip_blocks=True, extensions=[Generation, loopcontrols]
)
environment.filters["tojson"] = tojson
environment.globals.update(raise_exception=raise_exception, bos_token="<s>", eos_token="</s>")

job = json.load(sys.stdin.buffer)
json.dump([render_all(source, job["chats"]) for source in job["templates"]], sys.stdout)
