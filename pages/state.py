"""What all visitors of one server share: the archive and the running jobs."""

import threading
from functools import cache

from meetscope.indexing.archive import Archive
from meetscope.indexing.request import Request
from meetscope.pages.jobs import Jobs
from meetscope.storage.location import archive_folder


@cache
def archive() -> Archive:
    return Archive(archive_folder())


@cache
def jobs() -> Jobs:
    return Jobs(archive().folder)


def after_edit() -> None:
    """Search follows an edit at once; the slower analyses catch up in the background."""
    archive().update_index()
    if archive().unfinished():
        jobs().start_analysis()


def warm_up() -> None:
    """Open the archive now, so that a bad one stops the server; load the rest while the browser starts."""
    opened, running = archive(), jobs()

    def load() -> None:
        if opened.unfinished() or opened.unencoded():
            running.start_analysis()
        opened.search(Request("warm up"))

    threading.Thread(target=load, daemon=True).start()
