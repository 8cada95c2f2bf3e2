"""The Jinja environment that the pages share."""

from collections.abc import Callable, Hashable
from functools import cache, lru_cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined, Template, select_autoescape

from .. import cautions, formats
from ..labels import MODELS, SPANS, STATS
from . import charts


def template(name: str) -> Template:
    return _environment().get_template(f"{name}.j2")


def macros(name: str) -> Any:
    """A template's macros, to call from Python."""
    return template(name).module


@lru_cache(maxsize=64)
def once(macro: Callable[..., str], *arguments: Hashable) -> str:
    """A macro's output, kept for the next page: hundreds share the same menu and axes."""
    return macro(*arguments)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("ratings.templates", "."),
        autoescape=select_autoescape(["html.j2", "xml.j2"]),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
    )
    environment.filters.update(formats.FILTERS, text_bar=charts.text_bar)
    environment.globals.update(
        MODELS=MODELS, STATS=STATS, SPANS=SPANS, cautions=cautions, once=once
    )
    return environment
