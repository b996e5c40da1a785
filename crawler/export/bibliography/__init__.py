"""A report's sources for reference managers: RIS, BibTeX and CSL-JSON."""

from crawler.export.bibliography.bibtex import as_bibtex
from crawler.export.bibliography.csl import as_csl
from crawler.export.bibliography.ris import as_ris

__all__ = ["as_bibtex", "as_csl", "as_ris"]
