"""Insights and comparisons, as the commands and the tools give them."""

from pydantic import BaseModel, Field


class KeyPoint(BaseModel):
    quote: str
    score: float = Field(description="From 0 to 1, against the best point of this text")
    confidence: str = Field(description="high, medium or low: of its wording, not its truth")
    locator: str | None


class NamedEntity(BaseModel):
    name: str
    kind: str = Field(description="law, organisation, person, or name where the words do not show which")
    mentions: int


class Statistic(BaseModel):
    text: str = Field(description="As written")
    value: float | None = Field(description="Null for a range, or a number with two readings")
    unit: str
    context: str


class Event(BaseModel):
    date: str = Field(description="ISO, or as written where that would take a guess")
    event: str


class Speech(BaseModel):
    text: str
    speaker: str | None
    context: str


class Insights(BaseModel):
    goal: str | None
    language: str | None
    word_count: int
    reading_time_minutes: int
    key_points: list[KeyPoint]
    statistics: list[Statistic]
    entities: list[NamedEntity]
    dates: list[Event]
    quotes: list[Speech]
    limitations: list[str]


class ComparedSource(BaseModel):
    n: int = Field(description="Its place among the URLs given")
    url: str
    title: str


class UnreadSource(BaseModel):
    url: str
    outcome: str
    detail: str


class Cited(BaseModel):
    source: int
    url: str
    quote: str
    locator: str | None


class Agreement(BaseModel):
    quotes: list[Cited]


class Contradiction(BaseModel):
    reason: str
    quotes: list[Cited]
    against: list[Cited]


class Comparison(BaseModel):
    focus: str | None
    compared: bool = Field(description="False when fewer than two pages had a statement to compare")
    method: str | None
    sources: list[ComparedSource]
    unread: list[UnreadSource]
    consensus: list[Agreement]
    contradictions: list[Contradiction]
    unique_points: list[Cited]
    limitations: list[str]
