"""The best-first crawl. docs/crawl.md states its rules."""
