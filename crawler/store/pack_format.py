"""A source pack, read leniently: other tools leave fields out, add their own, and write null."""

import json
from typing import Annotated, Any, ClassVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator


def text_of(value: object) -> str:
    if not isinstance(value, str):
        return "" if value is None else json.dumps(value)
    # JavaScript can cut a string in the middle of an emoji.
    return value if value.isascii() else value.encode(errors="replace").decode()


def items_of(value: object) -> list[Any]:
    return [item for item in (value if isinstance(value, list) else [value]) if item is not None]


Text = Annotated[str, BeforeValidator(text_of)]
_LISTED = BeforeValidator(items_of)


class _Entry(BaseModel):
    model_config = ConfigDict(extra="allow")
    main: ClassVar[str]
    """The field that a bare value stands for."""

    @model_validator(mode="before")
    @classmethod
    def _bare(cls, value: object) -> object:
        return value if isinstance(value, dict | cls) else {cls.main: value}


class PackFact(_Entry):
    main = "fact"
    fact: Text = ""
    confidence: Text = Field(default="", description="high, medium or low: of its wording, not its truth")


class PackQuote(_Entry):
    main = "text"
    text: Text = ""
    context: Text = ""


class PackNumber(_Entry):
    main = "value"
    value: Text = ""
    unit: Text = ""
    context: Text = ""


class PackDate(_Entry):
    main = "date"
    date: Text = ""
    event: Text = ""


class PackSource(_Entry):
    main = "url"
    url: Text = ""
    title: Text = ""
    domain: Text = ""
    retrieved_at: Text = ""
    facts: Annotated[list[PackFact], _LISTED] = []
    quotes: Annotated[list[PackQuote], _LISTED] = []
    numbers: Annotated[list[PackNumber], _LISTED] = []
    dates: Annotated[list[PackDate], _LISTED] = []
    primary_links: Annotated[list[Text], _LISTED] = []


class Coverage(_Entry):
    main = "claim"
    claim: Text = ""
    mentioned_by: Annotated[list[Text], _LISTED] = []
    contested_by: Annotated[list[Text], _LISTED] = []
    status: Text = Field(default="", description="consistent, contested or isolated")


class Pack(_Entry):
    main = "pack_id"
    pack_id: Text = ""
    query: Text = ""
    created_at: Text = ""
    sources: Annotated[list[PackSource], _LISTED] = []
    coverage_map: Annotated[list[Coverage], _LISTED] = []
    limitations: Annotated[list[Text], _LISTED] = []


class PackEntry(BaseModel):
    pack_id: str
    query: str
    created_at: str
    source_count: int
