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
    from ..service.health import read_health

    health = read_health(*configured(ctx), datetime.now(UTC))
    parts = [
        _verdict(health),
        _freshness(health),
        _runs(health),
        _games(health, None if every_game else GAMES_NAMED),
    ]
    typer.echo("\n\n".join("\n".join(part) for part in parts))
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
    for run in health.last_runs.values():
        yield f"  {run.job:<9}{run.outcome:<12}{moment(run.started_at)}"
        if run.outcome != "ok":
            yield from (f"    {one_line(line)}" for line in (run.message or "").splitlines())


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
