"""Publishing the site: render it beside the old one, then switch a link in one step."""

import hashlib
import shutil
from contextlib import nullcontext
from pathlib import Path

from ratings.atomic import point_link
from ratings.publish.site.render import render_site
from ratings.resources import package_digest, sql
from ratings.warehouse.connection import value

from ..runtime.backups import backing_up
from ..runtime.home import Home
from ..runtime.job import Run
from ..runtime.settings import Settings


def publish_site(run: Run, home: Home, settings: Settings, *, back_up: bool = True) -> None:
    """Render the site if anything that it shows has changed, which also calls for a backup."""
    shown = f"{package_digest()} {settings.site.url} {value(run.con, sql('queries/site_digest'))}"
    digest = hashlib.sha256(shown.encode()).hexdigest()[:16]
    previous = home.site.resolve() if home.site.is_dir() else None
    if not (previous and previous.name.startswith(digest) and (previous / "index.html").exists()):
        name = f"{digest}-{run.started_at:%Y%m%dT%H%M%S%f}"
        with backing_up(run, home, settings.backup.keep) if back_up else nullcontext():
            folder = _empty_folder(home, name, keep=previous)
            render_site(run.con, folder, previous, settings.site.url)
            _switch(home, folder)
    run.note("The site is up to date.")


def _empty_folder(home: Home, name: str, keep: Path | None) -> Path:
    """Old versions go now rather than at the switch, when readers may still be inside them."""
    home.site_versions.mkdir(exist_ok=True)
    for old in home.site_versions.iterdir():
        if old.resolve() != keep:
            shutil.rmtree(old)
    (home.site_versions / name).mkdir()
    return home.site_versions / name


def _switch(home: Home, folder: Path) -> None:
    if home.site.is_dir() and not home.site.is_symlink():
        # Copying a home can turn the link into a folder, which cannot be replaced in one step.
        # It may hold someone's own files, so it is kept.
        home.site.rename(home.private / f"site-before-{folder.name}")
    point_link(home.site, folder)
