"""What a refresh got when it read the earlier run's sources again. It stays, cited or not."""

from dataclasses import replace

from crawler.model import Miss, Page
from crawler.store.pages import PageStore

REREAD_PREFIX = "again "
"""Opens the name under which such a reading is kept among the run's reads. No address begins so."""


class Rereads:
    def __init__(self, pages: PageStore) -> None:
        self._pages = pages

    def keep(self, run_id: str, url: str, result: Page | Miss, whole: bool = False) -> None:
        named = replace(result, url=_name(url, whole))
        if isinstance(named, Page):
            self._pages.keep(named, None, None, run_id)
        else:
            self._pages.keep_miss(named, run_id)

    def get(self, run_id: str, url: str, whole: bool = False) -> Page | Miss | None:
        result = self._pages.replay(run_id, _name(url, whole))
        return replace(result, url=url) if result else None


def _name(url: str, whole: bool) -> str:
    return f"{REREAD_PREFIX}{'whole ' * whole}{url}"
