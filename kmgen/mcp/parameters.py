"""The parameters that tools share, named as KMGraph names them."""

import contextlib
import json
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator
from pydantic.alias_generators import to_camel


def _unpacked(value: object) -> object:
    """Parse a list or an object that a model sent as JSON text."""
    if isinstance(value, str) and value.lstrip().startswith(("[", "{")):
        with contextlib.suppress(ValueError):
            return json.loads(value)
    return value


def _listed(value: object) -> object:
    return value if isinstance(value := _unpacked(value), list) else [value]


Unpacked = BeforeValidator(_unpacked)
Texts = Annotated[list[str], BeforeValidator(_listed)]


class Fields(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _null_is_absent(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        return {key: value for key, value in given.items() if value is not None}


class Parameters(Fields):
    model_config = ConfigDict(alias_generator=to_camel)

    interaction: Literal["interactive", "automated"] | None = None
    confirm_personal_scope: bool = False


class OnGraph(Parameters):
    scope: str = Field("", description="project (default), user, or a knowledge base's name")
    name: str = Field("", description="A registered knowledge base; leave out for this project's")
    confirm_proceed: Literal["skip", "ignore", "restore"] | None = None

    def graph_name(self) -> tuple[str, str]:
        """Return the requested name, and the parameter to pass if it is ambiguous."""
        return self.name, "name"

    def workspace(self) -> str:
        """Return the project folder that the call names, if the tool takes one."""
        return ""

    def names_a_graph(self) -> bool:
        return bool(self.scope not in ("", "project") or self.name)


class Writing(OnGraph):
    confirm_first_use: bool = False

    def writes(self) -> bool:
        return True


class InSession(OnGraph):
    level: Literal["project", "user"] = "project"
    session_id: str = Field("", alias="session_id", description="From kg_read")


class WritingInSession(InSession, Writing):
    pass


def schema_of(model: type[BaseModel]) -> dict[str, Any]:
    """Return a compact JSON schema without `$ref` or nullable unions, which some clients reject."""
    whole = model.model_json_schema()
    definitions = whole.pop("$defs", {})

    def plain(schema: dict[str, Any]) -> dict[str, Any]:
        if "anyOf" in schema:
            schema = {**schema.pop("anyOf")[0], **schema}
        if "$ref" in schema:
            schema = {**definitions[schema.pop("$ref").rpartition("/")[2]], **schema}
        schema.pop("title", None)
        if not schema.get("default"):
            schema.pop("default", None)
        if "items" in schema:
            schema["items"] = plain(schema["items"])
        if "properties" in schema:
            schema["properties"] = {k: plain(each) for k, each in schema["properties"].items()}
        return schema

    return {"type": "object", "properties": {}} | plain(whole)
