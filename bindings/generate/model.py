"""Reads the JSON Schemas in spec/ as declarations, which each language's emitter then writes."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Schema = dict[str, Any]

SCHEMAS = Path(__file__).resolve().parents[2] / "spec" / "schemas"
# The library applies each change itself, so none reaches a binding.
LEFT_OUT = {"Change", "Numbered", "ErrorInfo"}
# Only the pipe uses these.
INTERNAL = {
    "Approval",
    "ConnectionInfo",
    "Ending",
    "ModelInfo",
    "Edit",
    "Setup",
    "ToolInfo",
    "Work",
}


@dataclass(frozen=True)
class Primitive:
    """One of string, bool, int, long, json (any value) and object (a JSON object)."""

    name: str


@dataclass(frozen=True)
class Named:
    name: str


@dataclass(frozen=True)
class ListOf:
    item: Type


Type = Primitive | Named | ListOf

# These stay JSON, as they have no fixed members.
UNTYPED: dict[str, Type] = {
    "ArgumentCondition": Primitive("json"),
    "Condition": Primitive("object"),
    "Patch": ListOf(Primitive("object")),
}


@dataclass(frozen=True)
class Field:
    name: str
    type: Type
    doc: str = ""
    optional: bool = False
    """It may be absent. For json, absent differs from null."""
    nullable: bool = False
    """It is always there, and null if there is no value."""
    flattened: bool = False
    """Its members stand among those of the object that has it."""


@dataclass(frozen=True)
class Case:
    name: str
    wire: str
    doc: str


@dataclass(frozen=True)
class Variant:
    name: str
    wire: str
    doc: str
    fields: list[Field]
    constants: dict[str, str]
    """Members that always have this value. The tag is one of them."""


@dataclass(frozen=True)
class Form:
    """`shape` is string, array, constant (the string `wire`) or keyed (`{wire: value}`)."""

    name: str
    doc: str
    shape: str
    wire: str
    value: Type | None


@dataclass(frozen=True)
class Declaration:
    name: str
    doc: str

    @property
    def internal(self) -> bool:
        return self.name in INTERNAL


@dataclass(frozen=True)
class Record(Declaration):
    fields: list[Field]
    constants: dict[str, str]


@dataclass(frozen=True)
class Enum(Declaration):
    cases: list[Case]


@dataclass(frozen=True)
class Union(Declaration):
    """Objects that are told apart by the member `tag`."""

    tag: str
    variants: list[Variant]


@dataclass(frozen=True)
class Untagged(Declaration):
    """Values that are told apart by their shape."""

    forms: list[Form]


@dataclass(frozen=True)
class Text(Declaration):
    """A list of spans, which prints as their `text` joined."""

    span: Named


def declarations() -> list[Declaration]:
    definitions: dict[str, Schema] = {}
    for name in ["views", "commands", "bindings"]:
        definitions |= json.loads((SCHEMAS / f"{name}.json").read_text("utf-8"))["$defs"]
    reader = Reader(definitions)
    for name, schema in definitions.items():
        if name not in LEFT_OUT and name not in UNTYPED:
            reader.declare(name, schema)
    return sorted(reader.declared.values(), key=lambda it: it.name)


def pascal_case(text: str) -> str:
    words = re.split("[-_]", text.lower() if text.isupper() else text)
    return "".join(word[0].upper() + word[1:] for word in words)


class Reader:
    def __init__(self, definitions: dict[str, Schema]) -> None:
        self.definitions = definitions
        self.declared: dict[str, Declaration] = {}

    def declare(self, name: str, schema: Schema) -> Named:
        if name in self.declared:
            raise ValueError(f"two types would have the name {name}")
        self.declared[name] = self.declaration(name, schema)
        return Named(name)

    def declaration(self, name: str, schema: Schema) -> Declaration:
        doc, choices = doc_of(schema), schema.get("oneOf", [])
        if name == "SafeText":
            return Text(name, doc, Named(referent(schema["items"])))
        if "enum" in schema or (choices and all(map(constants_in, choices))):
            cases = [
                Case(pascal_case(wire), wire, doc_of(choice) if "const" in choice else "")
                for choice in choices or [schema]
                for wire in constants_in(choice)
            ]
            return Enum(name, doc, cases)
        if not choices:
            return Record(name, doc, *self.members(name, schema))
        tag = tag_of(choices)
        if tag is None:
            return Untagged(name, doc, [self.form(name, choice) for choice in choices])
        if tag == "status" and "properties" in schema:
            return self.with_status(name, schema)
        kept = [it for it in choices if not refers_to_left_out(it)]
        return Union(name, doc, tag, [self.variant(name, tag, it, schema) for it in kept])

    def with_status(self, name: str, schema: Schema) -> Record:
        """A record whose status is flattened into it."""
        fields, constants = self.members(name, schema)
        status = Named("Status")
        if schema["oneOf"] != self.definitions["Status"]["oneOf"]:
            status = self.declare(f"{name}Status", {"oneOf": schema["oneOf"]})
        return Record(
            name, doc_of(schema), [Field("status", status, flattened=True), *fields], constants
        )

    def variant(self, owner: str, tag: str, schema: Schema, shared: Schema) -> Variant:
        wire = schema["properties"][tag]["const"]
        name = pascal_case(wire)
        fields, constants = self.members(owner + name, schema)
        if "$ref" in schema:
            fields += self.members(owner + name, self.definitions[referent(schema)])[0]
        fields += self.members(owner + name, shared)[0]
        return Variant(name, wire, doc_of(schema), fields, constants)

    def form(self, owner: str, schema: Schema) -> Form:
        doc = doc_of(schema)
        if "const" in schema:
            return Form(pascal_case(schema["const"]), doc, "constant", schema["const"], None)
        if schema["type"] == "object":
            [(key, value)] = schema["properties"].items()
            return Form(pascal_case(key), doc, "keyed", key, self.type(owner, value))
        name = {"string": "Text", "array": "Parts"}[schema["type"]]
        return Form(name, doc, schema["type"], "", self.type(owner, schema))

    def members(self, owner: str, schema: Schema) -> tuple[list[Field], dict[str, str]]:
        """The required fields come first, in the order of the Rust type."""
        properties, required = schema.get("properties", {}), schema.get("required", [])
        fields: list[Field] = []
        constants: dict[str, str] = {}
        for key in [*required, *(key for key in properties if key not in required)]:
            member = properties[key] if isinstance(properties.get(key), dict) else {}
            if "const" in member:
                constants |= {key: member["const"]} if key in required else {}
                continue
            plain = without_null(member)
            name = owner if key == "value" else owner + pascal_case(key)
            optional = key not in required
            nullable = plain is not member and not optional
            fields.append(Field(key, self.type(name, plain), doc_of(member), optional, nullable))
        return fields, constants

    def type(self, name: str, schema: Schema | bool) -> Type:
        """An enum or a record that has no name of its own is declared under `name`."""
        if isinstance(schema, bool):
            return Primitive("json")
        if "$ref" in schema:
            return UNTYPED.get(referent(schema), Named(referent(schema)))
        if "enum" in schema or "properties" in schema:
            return self.declare(name, schema)
        match schema.get("type"):
            case "array":
                return ListOf(self.type(name, schema["items"]))
            case "integer":
                return Primitive("int" if schema.get("format") in ("uint", "uint32") else "long")
            case "boolean":
                return Primitive("bool")
            case "string" | "object":
                return Primitive(schema["type"])
            case None if not {"oneOf", "anyOf", "allOf"} & schema.keys():
                return Primitive("json")
        raise ValueError(f"{name} has a schema that the generator cannot read: {schema}")


def referent(schema: Schema) -> str:
    return str(schema["$ref"]).rsplit("/", 1)[1]


def refers_to_left_out(variant: Schema) -> bool:
    members = [it for it in variant["properties"].values() if isinstance(it, dict)]
    return any("$ref" in it and referent(it) in LEFT_OUT for it in members)


def constants_in(schema: Schema) -> list[str]:
    return [schema["const"]] if "const" in schema else list(schema.get("enum", []))


def tag_of(choices: list[Schema]) -> str | None:
    for tag in ["type", "role", "outcome", "kind", "status"]:
        if all("const" in choice.get("properties", {}).get(tag, {}) for choice in choices):
            return tag
    return None


def without_null(schema: Schema) -> Schema:
    if isinstance(schema.get("type"), list) and schema["type"][1:] == ["null"]:
        return schema | {"type": schema["type"][0]}
    if schema.get("anyOf", [])[1:] == [{"type": "null"}]:
        return dict(schema["anyOf"][0])
    return schema


def doc_of(schema: Schema) -> str:
    """The first paragraph, on one line and without its links to Rust items."""
    paragraph = " ".join(schema.get("description", "").split("\n\n")[0].split())
    return re.sub(r"\[([^\]]+)\](\([^)]*\))?", r"\1", paragraph)
