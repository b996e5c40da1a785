"""From the bytes of a response to a page that can be cited. Pure: no network, no files."""
