"""Rendering in Chromium. The only package that uses Playwright."""
