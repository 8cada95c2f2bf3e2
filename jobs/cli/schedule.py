"""`ratings schedule`."""

import typer

from .options import home_of


def schedule(ctx: typer.Context) -> None:
    """Run the jobs on their timetable until stopped."""
    from ..runtime.settings import read_settings
    from ..service.process import serve

    home = home_of(ctx)
    serve(home, read_settings(home))
