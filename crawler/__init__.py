"""citecrawl: a research crawler whose reports are made of verbatim, cited passages."""

__version__ = "0.1.0"
