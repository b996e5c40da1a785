"""Named pages that break crawlers. Each module holds one family, as a table of paths for `Server`."""
