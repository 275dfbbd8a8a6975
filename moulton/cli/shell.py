"""The `moulton` command itself, and what its subcommands share."""

import atexit
import codecs
import gc
import sys
from collections import defaultdict
from collections.abc import Callable
from inspect import signature
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import moulton
from moulton.errors import NO_MEMORY, DataError
from moulton.files import on_stop_signal, refuse_own_input, refuse_to_replace

if TYPE_CHECKING:
    from moulton.data import Responses

_PLAIN = {"−": "-", "×": "x", "÷": "/", "√": "sqrt", "±": "+/-", "≤": "<=", "≥": ">=", "…": "...", "“": '"', "”": '"'}


def _in_plain_characters(error: UnicodeError) -> tuple[str, int]:
    """A question mark in place of a minus sign would spoil the arithmetic."""
    assert isinstance(error, UnicodeEncodeError)
    return "".join(_PLAIN.get(character, "?") for character in error.object[error.start : error.end]), error.end


codecs.register_error("plain", _in_plain_characters)


class Command(click.Command):
    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        sections = defaultdict(list)
        for parameter in self.get_params(ctx):
            if record := isinstance(parameter, click.Option) and parameter.get_help_record(ctx):
                sections[getattr(parameter, "heading", "Options")].append(record)
        for heading, records in sections.items():
            with formatter.section(heading):
                formatter.write_dl(records)

    def invoke(self, ctx: click.Context) -> Any:
        for stream in (sys.stdout, sys.stderr):  # a console that lacks a character shows a stand-in
            if reconfigure := getattr(stream, "reconfigure", None):
                reconfigure(errors="plain")
        try:
            with on_stop_signal(lambda number: sys.exit(128 + number)):  # so openpyxl removes its temporary files
                return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except (DataError, OSError) as error:
            raise click.ClickException(str(error)) from error
        except MemoryError as error:
            raise click.ClickException(NO_MEMORY) from error


class Group(click.Group):
    command_class = Command

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


@click.group(cls=Group, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(package_name="moulton-jmle")
def main() -> None:
    """Rasch estimation that you can follow cell by cell.

    Start with "moulton demo", then try "moulton workbook" on your own quiz.
    """
    gc.set_threshold(200_000)  # imports and layout make many objects and next to no garbage
    atexit.register(gc.freeze)  # and freeing them one by one on the way out would take a fifth of a short run


def target(output: Path | None, default: str, force: bool, *inputs: Path | None) -> Path:
    """Checked before the work starts, so that a refusal is quick."""
    path = output or Path(default)
    refuse_own_input(path, *inputs)
    if not force:
        refuse_to_replace(path)
    return path


def take_reading_options(given: dict[str, Any]) -> dict[str, Any]:
    """Takes the reading options out of `given`, and returns those that the user set."""
    taken = {name: given.pop(name) for name in signature(moulton.read).parameters if name in given}
    return {name: value for name, value in taken.items() if value is not None and value is not False}


def reported(responses: "Responses") -> "Responses":
    """Says on standard error how the responses were read."""
    click.echo("\n".join(responses.reading.lines), err=True)
    return responses


def run_from(data: Path, given: dict[str, Any], check: Callable[[int, int], None] | None = None) -> "moulton.Run":
    """`check` may refuse so many persons and items, before any time goes on estimating them."""
    from moulton.data import responses_from
    from moulton.results.sources import anchors_from
    from moulton.run.anchoring import scale_of
    from moulton.run.changing import codes_in
    from moulton.words.anchors import HEADING

    given = {name: value for name, value in given.items() if value is not None}
    if "anchors" in given:
        given["anchors"] = anchors_from(given["anchors"])
        given.setdefault("model", given["anchors"].model)
    scale, recoded = scale_of(given.get("anchors")), codes_in(given.get("recode"))
    responses = reported(responses_from(data, **take_reading_options(given), anchored_scale=scale, recoded=recoded))
    if check:
        check(*responses.marks.shape)
    run = moulton.fit(responses, **given)
    if "anchors" in given and (used := run.reading.get(HEADING)):
        click.echo(used, err=True)
    return run


def wrote(path: Path, run: "moulton.Run | None" = None) -> None:
    click.echo(f"{run.status}\nWrote {path}" if run else f"Wrote {path}")
