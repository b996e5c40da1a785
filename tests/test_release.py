"""The files that describe a release say what the code does."""

import json
import os
import re
import tomllib
from pathlib import Path
from typing import get_args

import pytest

from crawler import __version__
from crawler.settings import PREFIX, HttpSettings, Settings

ROOT = Path(__file__).parents[1]
KINDS = (Settings, HttpSettings)
NAMES = {PREFIX + name.upper() for kind in KINDS for name in kind.model_fields}


def text(name):
    return (ROOT / name).read_text(encoding="utf-8")


PROJECT = tomllib.loads(text("pyproject.toml"))["project"]
SERVER = json.loads(text("server.json"))
(PACKAGE,) = SERVER["packages"]
OFFERED = {variable["name"]: variable for variable in PACKAGE["environmentVariables"]}


def test_the_registry_entry_names_this_package_version_and_command():
    assert SERVER["version"] == PACKAGE["version"] == __version__
    assert PACKAGE["identifier"] == PROJECT["name"]
    assert SERVER["description"] == PROJECT["description"]
    assert len(SERVER["description"]) <= 100
    (command,) = (argument["value"] for argument in PACKAGE["packageArguments"])
    assert PROJECT["scripts"][command].startswith("mcp_server")
    assert f"command: '{command}'" in text("smithery.yaml")


def test_both_registries_offer_the_same_real_settings():
    assert set(re.findall(rf"{PREFIX}\w+", text("smithery.yaml"))) == set(OFFERED)
    assert set(OFFERED) <= NAMES
    render, offered = Settings.model_fields["render"], OFFERED["CITECRAWL_RENDER"]
    assert (offered["default"], tuple(offered["choices"])) == (render.default, get_args(render.annotation))
    assert f"enum: [{', '.join(offered['choices'])}]" in text("smithery.yaml")


def test_the_example_settings_are_all_there_and_all_turned_off():
    example = text(".env.example")
    assert set(re.findall(r"^# (\w+)=", example, re.MULTILINE)) == NAMES
    assert all(line.startswith("#") for line in example.splitlines() if line)


@pytest.mark.parametrize("kind", KINDS)
def test_the_example_settings_show_the_defaults(kind, tmp_path, monkeypatch):
    for name in [name for name in os.environ if name.startswith(PREFIX)]:
        monkeypatch.delenv(name)
    turned_on = tmp_path / "turned-on.env"
    turned_on.write_text(text(".env.example").replace(f"# {PREFIX}", PREFIX), encoding="utf-8")
    assert kind(_env_file=turned_on).model_dump() == kind(_env_file=None).model_dump()


def anchors(page):
    headings = re.findall(r"^#+ (.+)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_link_in_the_docs_leads_somewhere():
    broken = []
    pages = [ROOT / name for name in ("README.md", "CONTRIBUTING.md", "SECURITY.md")]
    for page in [*pages, *ROOT.glob("docs/*.md")]:
        for link in re.findall(r"\]\((?!https?:)([^)\s]+)\)", page.read_text(encoding="utf-8")):
            name, _, anchor = link.partition("#")
            target = page.parent / name if name else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name}: {link}")
    assert broken == []
