"""The judge of stance that the settings ask for."""

import threading
from functools import cache
from typing import TYPE_CHECKING

from crawler.settings import Settings

if TYPE_CHECKING:
    from crawler.evidence.stance import Judge

_LOADING = threading.Lock()


def judge_for(settings: Settings) -> "Judge":
    """The first call for a model loads it, which takes seconds: call this off the event loop."""
    if settings.stance == "rules":
        from crawler.evidence.rules import RULES

        return RULES
    with _LOADING:
        return _model_judge(settings.nli_model)


@cache
def _model_judge(name: str) -> "Judge":
    from crawler.evidence.inference import ModelJudge
    from crawler.neural.entailment import Entailment

    return ModelJudge(name, Entailment(name))


def reading_seconds(settings: Settings) -> float:
    """How long a tool may read and still answer in time. A model needs its share, to load and to judge."""
    return 35 if settings.stance == "rules" else 22
