"""The `fit` command's options."""

from datetime import date
from pathlib import Path
from typing import Annotated, Literal

import typer

from ratings.errors import RatingsError

from .options import Format, FormatOption, home_of, parse_date, parse_season

Model = Literal["ridge", "lasso", "elastic-net", "apm", "raw", "on-off"]
SeasonType = Literal["regular", "playoffs", "play_in", "cup_final", "all"]
REGRESSION = (
    "form",
    "weighted",
    "prior",
    "penalty",
    "mix",
    "baseline_minutes",
    "intervals",
    "draws",
    "folds",
    "seed",
)


def fit(
    ctx: typer.Context,
    seasons: Annotated[
        list[str] | None,
        typer.Argument(
            parser=parse_season, metavar="SEASON", help="Fitted together; default, the latest."
        ),
    ] = None,
    model: Annotated[
        Model,
        typer.Option(
            case_sensitive=False, help="apm is least squares; raw and on-off adjust for nothing."
        ),
    ] = "ridge",
    first: Annotated[
        date | None, typer.Option("--from", parser=parse_date, metavar="DATE", help="First day.")
    ] = None,
    last: Annotated[
        date | None, typer.Option("--to", parser=parse_date, metavar="DATE", help="Last day.")
    ] = None,
    season_type: Annotated[
        SeasonType | None, typer.Option(help="Which games.  [default: regular]")
    ] = None,
    stints: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Your own stints, in place of stored games.")
    ] = None,
    form: Annotated[
        Literal["offense-defense", "signed"] | None,
        typer.Option(help="Two ratings a player, or one.  [default: offense-defense]"),
    ] = None,
    weighted: Annotated[
        bool | None,
        typer.Option("--weighted/--unweighted", help="By possessions.  [default: weighted]"),
    ] = None,
    prior: Annotated[
        Literal["playing-time", "zero"] | None,
        typer.Option(help="What ridge shrinks toward.  [default: playing-time; if signed, zero]"),
    ] = None,
    penalty: Annotated[
        float | None, typer.Option(metavar="λ", help="Default: the best in cross-validation.")
    ] = None,
    mix: Annotated[
        float | None, typer.Option(help="The elastic net's share of lasso.  [default: 0.5]")
    ] = None,
    baseline_minutes: Annotated[
        float | None, typer.Option(help="apm pools the players under this.  [default: 250]")
    ] = None,
    min_minutes: Annotated[
        float, typer.Option(min=0, help="Leave players under this out of the ranking.")
    ] = 0,
    intervals: Annotated[
        Literal["published", "sampling", "none"] | None,
        typer.Option(
            help="published ones cover the true rating, and are the default for ridge and apm. "
            "sampling ones resample stints, and show sampling variation only."
        ),
    ] = None,
    draws: Annotated[int | None, typer.Option(help="Bootstrap draws.  [default: 1000]")] = None,
    folds: Annotated[int | None, typer.Option(help="Of whole games.  [default: 10]")] = None,
    seed: Annotated[int | None, typer.Option(help="For folds and draws.  [default: 0]")] = None,
    curve: Annotated[
        Path | None, typer.Option(metavar="FILE.svg", help="Draw the cross-validation curve.")
    ] = None,
    contrast: Annotated[
        tuple[str, str] | None,
        typer.Option(metavar="NAME NAME", help="Print how much better the first player is."),
    ] = None,
    ranks: Annotated[
        str | None, typer.Option(metavar="NAME", help="Print one player's rank distribution.")
    ] = None,
    rating_range: Annotated[
        bool, typer.Option("--range", help="Print the best rating less the worst.")
    ] = False,
    limit: Annotated[
        int | None,
        typer.Option(
            "--limit", "-n", min=1, max=10**6, help="Rows.  [default: 25 in a table, else all]"
        ),
    ] = None,
    format: FormatOption = Format.TABLE,
) -> None:
    """Fit any plus-minus model to stored seasons or to your own stints. Nothing is stored."""
    regression = {name: ctx.params[name] for name in REGRESSION if ctx.params[name] is not None}
    is_raw = model in ("raw", "on-off")
    questions = sum(map(bool, (contrast, ranks, rating_range)))
    for clash, complaint in (
        (
            stints and (seasons or first or last or season_type),
            "--stints fits the whole file: give no seasons, dates or season type",
        ),
        (
            is_raw and (regression or curve or questions),
            f"{model} is not a regression, so it takes none of a regression's options",
        ),
        (
            curve and (penalty is not None or model == "apm"),
            "--curve draws a cross-validation, and apm or a given --penalty has none",
        ),
        (curve and curve.suffix.lower() != ".svg", "--curve needs a file name that ends in .svg"),
        (curve and not curve.parent.is_dir(), f"There is no folder for {curve}"),
        (questions > 1, "Choose one of --contrast, --ranks and --range"),
    ):
        if clash:
            raise RatingsError(f"{complaint}.")

    from . import fit_output

    if stints:
        sample = fit_output.from_file(stints)
    else:
        sample = fit_output.from_database(
            home_of(ctx).database, seasons, first, last, season_type or "regular"
        )
    printer = fit_output.Printer(format, limit)
    if model == "raw" or model == "on-off":
        printer.raw(sample, model, min_minutes)
        return
    fitted = printer.fit(sample, model, curve, min_minutes=min_minutes, **regression)
    if contrast:
        printer.contrast(fitted, *contrast)
    elif ranks:
        printer.ranks(fitted, ranks)
    elif rating_range:
        printer.rating_range(fitted)
    else:
        printer.leaderboard(fitted)
