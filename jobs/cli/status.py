"""`ratings status`."""

from collections.abc import Iterator
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Annotated

import typer

from ratings.publish.formats import counted, long_date, moment, one_line, percent

from ..runtime.exit_codes import FAILED
from .options import configured

if TYPE_CHECKING:
    from ..service.health import Health

GAMES_NAMED = 20


def status(
    ctx: typer.Context,
    every_game: Annotated[
        bool, typer.Option("--all", help=f"Name every game left out, not the last {GAMES_NAMED}.")
    ] = False,
) -> None:
    """Show freshness, last runs and games needing attention; exit 1 if unhealthy."""
    from ratings.warehouse.blocks import is_damaged

    from ..runtime.edits import kept_edits
    from ..service.health import read_health

    home, settings = configured(ctx)
    if home.database.is_file() and is_damaged(home.database):
        typer.echo(f"Unhealthy\n  {home.database} is damaged. `ratings run` publishes it again.")
        raise typer.Exit(FAILED)
    health = read_health(home, settings, datetime.now(UTC))
    parts = [
        _verdict(health),
        _freshness(health),
        _runs(health),
        _refusals(health),
        _games(health, None if every_game else GAMES_NAMED),
        (f"What was written to {home.database.name} is kept in {p}" for p in kept_edits(home)),
    ]
    typer.echo("\n\n".join(filter(None, map("\n".join, parts))))
    raise typer.Exit(FAILED if health.problems else 0)


def _verdict(health: "Health") -> Iterator[str]:
    yield "Unhealthy" if health.problems else "Healthy"
    yield from (f"  {problem.text}" for problem in health.problems)


def _freshness(health: "Health") -> Iterator[str]:
    if snapshot := health.snapshot:
        yield (
            f"Snapshot {snapshot['snapshot_id']}: {counted(snapshot['games'], 'game')} of "
            f"{snapshot['season']} through {long_date(snapshot['as_of'])}, "
            f"{snapshot['kind']} {moment(snapshot['created_at'])}"
        )
    else:
        yield "No snapshot yet"
    if health.backlog.owed:
        readers = counted(health.backlog.readers, "reader")
        yield f"Its report is owed to {health.backlog.owed:,} of {readers}"
    recent = health.agreement
    if recent.compared:
        yield (
            f"Plus-minus match rate: {percent(recent.match_rate)} ({recent.matched:,} of "
            f"{recent.compared:,} official figures in the last {counted(recent.games, 'game')})"
        )
    else:
        yield "Plus-minus match rate: no recent box scores to compare with"


def _runs(health: "Health") -> Iterator[str]:
    yield "Last runs"
    for run in health.last_runs:
        options = f"  {run.options}" if run.options else ""
        yield f"  {run.job:<9}{run.outcome:<12}{moment(run.started_at)}{options}"
        if run.outcome != "ok":
            yield from (f"    {one_line(line)}" for line in (run.message or "").splitlines())


def _refusals(health: "Health") -> Iterator[str]:
    if health.refusals:
        yield "Hosts of the feed that refuse us"
    for refusal in health.refusals:
        yield f"  {refusal['host']}, on {long_date(refusal['refused_on'])}: {refusal['cause']}"


def _games(health: "Health", limit: int | None) -> Iterator[str]:
    if not health.missing_games:
        yield "No game is quarantined or pending"
    # Apart, so that a season of undated games cannot hide a quarantined one.
    for state in ("quarantined", "pending"):
        missing_games = [game for game in health.missing_games if game.status == state]
        if missing_games:
            yield f"{counted(len(missing_games), 'game')} {state}"
        yield from (
            f"  {game.name}: {one_line(game.problem or state)}" for game in missing_games[:limit]
        )
        if limit and missing_games[limit:]:
            yield f"  and {len(missing_games) - limit:,} more; `ratings status --all` names them"
