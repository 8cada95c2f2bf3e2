"""`ratings schedule`."""

import typer

from .options import home_of


def schedule(ctx: typer.Context) -> None:
    """Run the jobs on their timetable until stopped."""
    from ..service import serve
    from ..settings import read_settings

    home = home_of(ctx)
    serve(home, read_settings(home))
