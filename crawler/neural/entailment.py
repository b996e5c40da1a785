"""A natural language inference model: how likely a passage is to entail or to contradict a claim."""

import threading
from importlib import import_module

from crawler.errors import CitecrawlError
from crawler.extras import require

MAX_TOKENS = 256
_LABELS = ("entail", "contradict", "neutral")


class Entailment:
    def __init__(self, name: str) -> None:
        """`name` is a model's name on the hub, or a folder."""
        require("nli", "CITECRAWL_STANCE=nli")
        # By name, so that the types check the same with and without the extra.
        self._torch, transformers = import_module("torch"), import_module("transformers")
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        try:
            self._tokenizer = transformers.AutoTokenizer.from_pretrained(name)
            # Half precision, in which some models are saved, is many times slower on a CPU.
            self._model = transformers.AutoModelForSequenceClassification.from_pretrained(
                name, use_safetensors=True
            ).float()
        except (OSError, ValueError) as error:
            cause = str(error).strip().partition("\n")[0]
            raise CitecrawlError(
                f"The model {name} could not be loaded ({cause}). Set CITECRAWL_NLI_MODEL to a model's name "
                "or folder, or set CITECRAWL_STANCE=rules."
            ) from error
        labels = {int(index): label.lower() for index, label in self._model.config.id2label.items()}
        self._order = [i for start in _LABELS for i, label in labels.items() if label.startswith(start)]
        if len(self._order) != len(_LABELS):
            raise CitecrawlError(
                f"The model {name} lacks the labels entailment, contradiction and neutral; "
                "set CITECRAWL_NLI_MODEL to a model that has them."
            )
        self._lock = threading.Lock()  # The tokenizer is not safe to share between threads.

    def __call__(self, passage: str, claim: str) -> tuple[float, float, float]:
        """The probabilities of entailment, contradiction and neither."""
        with self._lock, self._torch.inference_mode():
            tokens = self._tokenizer(
                passage, claim, truncation=True, max_length=MAX_TOKENS, return_tensors="pt"
            )
            entails, contradicts, neutral = self._model(**tokens).logits[0].softmax(-1)[self._order].tolist()
        return entails, contradicts, neutral
