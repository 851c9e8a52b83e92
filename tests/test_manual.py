"""The manual's links lead somewhere, and its command lines are ones that genewire takes."""

import re
import shlex
from functools import cache
from itertools import takewhile
from pathlib import Path
from urllib.parse import urlsplit

import click
import pytest
from markdown_it import MarkdownIt

from genewire_services.cli.main import main

CHECKOUT = Path(__file__).parents[1]
MANUAL = sorted((CHECKOUT / "docs").glob("*.md"))
PAGES = [CHECKOUT / "README.md", CHECKOUT / "CHANGELOG.md", *MANUAL]
SHELL_OPERATORS = "();<>|&"


@cache
def blocks(page):
    return MarkdownIt().enable("table").parse(page.read_text())


def anchors(page):
    """As GitHub makes them from headings."""
    tokens = blocks(page)
    headings = [tokens[at + 1] for at, token in enumerate(tokens) if token.type == "heading_open"]
    titles = ["".join(piece.content for piece in heading.children) for heading in headings]
    return {re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-") for title in titles}


def links(page):
    """The file and the anchor of each relative link and image."""
    for block in blocks(page):
        for piece in block.children or ():
            address = urlsplit(piece.attrs.get("href") or piece.attrs.get("src") or "")
            if piece.type in ("link_open", "image") and not address.scheme:
                yield (page.parent / address.path).resolve() if address.path else page, address.fragment


def shell_lines(page):
    for block in blocks(page):
        lines = block.content.replace("\\\n", " ").splitlines()
        if block.type == "fence" and block.info == "console":
            yield from (line.removeprefix("$ ") for line in lines if line.startswith("$ "))
        elif block.type == "fence" and block.info in ("sh", ""):
            yield from lines


def command_lines(page):
    """The words after `genewire`, wherever it starts a command."""
    for line in shell_lines(page):
        for found in re.finditer(r"(?:^|[|;&] +|\bdo |-- |=\S+ +)genewire (?=[a-z-])", line):
            words = shlex.shlex(line[found.end() :], posix=True, punctuation_chars=SHELL_OPERATORS)
            words.whitespace_split = True
            yield list(takewhile(lambda word: word[:1] not in tuple(SHELL_OPERATORS), words))


def parse(words):
    """Checks the options, their values and the arguments, and runs nothing."""
    command, context = main, click.Context(main)
    while isinstance(command, click.Group) and words and not words[0].startswith("-"):
        _, command, words = command.resolve_command(context, words)
    command.make_context(command.name, list(words), parent=context)


def refusal(words):
    try:
        parse(words)
    except click.UsageError as error:
        return f"genewire {shlex.join(words)}: {error.format_message()}"
    return None


@pytest.fixture
def any_file_will_do(monkeypatch):
    monkeypatch.setattr(click.Path, "convert", lambda self, value, param, ctx: Path(value))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_a_file_and_a_heading(page):
    broken = [
        f"{file.name}#{anchor}"
        for file, anchor in links(page)
        if not file.exists() or (anchor and anchor not in anchors(file))
    ]
    assert not broken


def test_the_contents_list_every_page():
    contents = CHECKOUT / "docs/index.md"
    assert set(MANUAL) - {file for file, _ in links(contents)} <= {contents}


@pytest.mark.usefixtures("any_file_will_do")
def test_command_lines_are_accepted():
    lines = [words for page in PAGES for words in command_lines(page)]
    assert ["search", "BRCA1"] in lines
    assert not list(filter(None, map(refusal, lines)))


@pytest.mark.parametrize("line", ["serch BRCA1", "search --colour red", "models switch", "tag - --format docx"])
def test_a_wrong_command_line_would_be_noticed(line):
    assert refusal(line.split())
