"""The policy web of Averland, an invented country, served on loopback with its own search engine.

`with Site() as site:` runs it for a test; `python -m fixtures_site` runs it for a person to browse.
Every page, institution, person and figure is invented, and `Site.labels` is model-labelled.
"""

from fixtures_site.content import DEMO_QUERY, TOPICS, Label
from fixtures_site.web import Site

__all__ = ["DEMO_QUERY", "TOPICS", "Label", "Site"]
