"""What all visitors of one server share: the archive and the running jobs."""

import threading
from functools import cache

from meetscope import Archive
from meetscope.pages.jobs import Runner


@cache
def archive() -> Archive:
    return Archive()


@cache
def jobs() -> Runner:
    return Runner(archive())


def after_edit() -> None:
    """Search follows an edit at once; the slower analyses catch up in the background."""
    if archive().is_writable and archive().unfinished():
        jobs().start_analysis()


def warm_up() -> None:
    """Open the archive now, so that a bad one stops the server; load the rest while the browser starts."""
    opened, _ = archive(), jobs()

    def load() -> None:
        if opened.is_writable:
            opened.jobs.sweep()
            jobs().start_due()
        after_edit()
        opened.ask("warm up")
        opened.views.topics()
        opened.views.owners()

    threading.Thread(target=load, daemon=True).start()
