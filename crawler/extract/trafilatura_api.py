"""The parts of trafilatura that we use, imported without the warning that its downloader gives."""

import warnings

with warnings.catch_warnings():
    # It probes for a SOCKS library on import. We never let it download anything.
    warnings.filterwarnings("ignore", message="SOCKS support in urllib3")
    from trafilatura import bare_extraction, extract
    from trafilatura.settings import Document
    from trafilatura.xml import xmltotxt

__all__ = ["Document", "bare_extraction", "extract", "xmltotxt"]
