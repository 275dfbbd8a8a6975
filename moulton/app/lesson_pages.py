"""Renders the lessons' Markdown when the app is built, with the pictures inside and the links turned inwards."""

import base64
import io
import re
from html import escape
from pathlib import Path
from urllib.parse import urlsplit

from markdown_it import MarkdownIt
from markdown_it.token import Token
from PIL import Image

from moulton.teaching.materials import materials_at

_INSTALLED = Path(__file__).parents[2] / "moulton_lessons"  # where pyproject.toml puts lessons/ in a wheel
LESSONS = _INSTALLED if _INSTALLED.is_dir() else _INSTALLED.with_name("lessons")
_LARGEST_PICTURE = 1600, 1600  # twice the width of the text, for sharp screens


def lesson_pages(folder: Path = LESSONS) -> str:
    """A template that holds an article for each lesson, the contents first."""
    paths = sorted(folder.glob("*.md"), key=lambda path: (path.stem != "README", path.stem))
    return f'<template id="lesson-pages">\n{"".join(map(_article, paths))}</template>\n'


def _article(path: Path) -> str:
    markdown = MarkdownIt().enable("table")
    tokens = markdown.parse(path.read_text("utf-8"))
    for place, token in enumerate(tokens):
        if token.type in ("heading_open", "heading_close"):
            token.tag = f"h{int(token.tag[1]) + 1}"  # the app's name is the h1
        if token.type == "heading_open":
            as_on_github = re.sub(r"[^\w -]", "", tokens[place + 1].content.lower()).replace(" ", "-")
            token.attrs["id"] = _address(path.stem, as_on_github)
        children = token.children or []
        for index, child in enumerate(children):
            if child.type == "image":
                _embed(child, path.parent)
            elif child.type == "link_open":
                _redirect(child, next(later for later in children[index:] if later.type == "link_close"), path.stem)
    body = markdown.renderer.render(tokens, markdown.options, {})
    return f'<article id="{escape(_address(path.stem))}">\n{body}</article>\n'


def _address(lesson: str, heading: str = "") -> str:
    return f"lessons/{lesson}/{heading}".rstrip("/")


def _redirect(opening: Token, closing: Token, lesson: str) -> None:
    link = urlsplit(str(opening.attrs["href"]))
    if link.scheme:
        opening.attrs |= {"target": "_blank", "rel": "noreferrer"}
    elif (name := link.path.removeprefix("../workbooks/")) != link.path:
        if not materials_at(name):
            raise ValueError(f"{lesson}.md links {link.path}, which is not in teaching/materials.py")
        opening.attrs = {"href": f"#{_address(lesson)}", "data-material": name, "data-view": link.fragment}
    elif link.path.startswith("../"):  # the manual and the code, which the app does not show
        opening.tag = closing.tag = "span"
        opening.attrs = {"data-source": link.path.removeprefix("../")}
    else:
        opening.attrs["href"] = f"#{_address(link.path.removesuffix('.md') or lesson, link.fragment)}"


def _embed(image: Token, folder: Path) -> None:
    name = str(image.attrs.pop("src"))
    path, image.attrs["id"] = folder / name, _address(name)  # a link to the picture leads here
    with Image.open(path) as original:
        picture = original.convert("RGB")
    picture.thumbnail(_LARGEST_PICTURE)
    picture.save(packed := io.BytesIO(), "webp", quality=75)
    source = f"data:image/webp;base64,{base64.b64encode(packed.getvalue()).decode()}"
    image.attrs |= {"src": source, "width": picture.width, "height": picture.height}
