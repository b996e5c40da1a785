"""Reads what is not a web page: PDF, Word, Markdown and plain text files."""
