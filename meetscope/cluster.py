"""Work on a Dask cluster of the user's own. It travels in memory, and is forgotten once it is back."""

import asyncio
import logging
import pickle
import threading
import uuid
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import cache
from importlib.metadata import version
from typing import Any
from urllib.parse import urlsplit

from meetscope.errors import MeetscopeError, needing_extra
from meetscope.results import OnProgress, Progress
from meetscope.workers import Kept, T, Workers

_MOST_AT_ONCE = 256
"""A piece is at most 8 MB of sound, held here and by the scheduler until its result is back."""
_CONNECTING = "Waiting for a worker"


class ClusterLostError(MeetscopeError):
    def __init__(self) -> None:
        super().__init__("The cluster no longer answers. Import again, and it goes on from here.")


@contextmanager
def connected(address: str, on_progress: OnProgress) -> Iterator["Cluster"]:
    """Certificates for a `tls://` address come from Dask's own settings."""
    with needing_extra("cluster"):
        from distributed import Client

    # Dask would log tracebacks for what is reported here in words.
    for name in ("distributed", "distributed.client"):
        logging.getLogger(name).setLevel(logging.CRITICAL)
    try:
        where = urlsplit(address if "://" in address else f"tcp://{address}")
        # In a thread, since a notebook's own already runs an event loop.
        with ThreadPoolExecutor(1) as aside:
            aside.submit(asyncio.run, _knock(where.geturl())).result()
        client = Client(where.geturl(), timeout=10, set_as_default=False)
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        hint = " Are the certificates right?" if address.startswith("tls") else ""
        raise MeetscopeError(f"No Dask scheduler answers at {address} ({error}).{hint}") from error
    try:
        if where.scheme != "tls" and where.hostname not in ("localhost", "127.0.0.1", "::1"):
            problem = "Sound and text cross the network unencrypted. Use a tls:// address."
            on_progress(Progress(_CONNECTING, 0, 0, problem))
        if not client.nthreads():
            on_progress(Progress(_CONNECTING, 0, 1))
            client.wait_for_workers(1)
            on_progress(Progress(_CONNECTING, 1, 1))
        yield Cluster(client)
    finally:
        client.close()


async def _knock(address: str) -> None:
    """A client that fails to connect can be neither closed nor left without a long wait."""
    from distributed import Security
    from distributed.comm.core import connect

    line = await connect(address, timeout=10, **Security().get_connection_args("client"))
    await line.close()


class Cluster(Workers):
    def __init__(self, client: Any) -> None:
        self._client, self._under_way = client, 0
        self._turn = threading.Condition()

    @property
    def room(self) -> int:
        """Two for each worker, so that none waits for its next. Workers may come and go."""
        with _noticing_loss():
            return min(2 * max(len(self._client.nthreads()), 1), _MOST_AT_ONCE)

    def start(self, work: Callable[[], T], keep: Callable[[T], Kept]) -> Future[Kept]:
        with self._turn:
            while self._under_way >= self.room:
                self._turn.wait(5)
            self._under_way += 1
        done = Future[Kept]()

        def follow() -> None:
            try:
                done.set_result(keep(self._fetch(work)))
            except Exception as error:
                done.set_exception(error)
            with self._turn:
                self._under_way -= 1
                self._turn.notify()

        threading.Thread(target=follow, daemon=True).start()
        return done

    def _fetch(self, work: Callable[[], T]) -> T:
        from distributed import KilledWorker

        # As an argument, and not scattered, the scheduler can hand it to another if a worker dies.
        with _noticing_loss():
            key = f"meetscope-{uuid.uuid4().hex}"
            sent = self._client.submit(_carry_out, _Sealed(work), _version(), key=key)
            try:
                result: T | MeetscopeError = sent.result()
            except KilledWorker as error:
                raise MeetscopeError("each worker that took it up has died") from error
            finally:
                with suppress(RuntimeError):
                    sent.release()
        if isinstance(result, MeetscopeError):
            raise result
        return result


class _Sealed:
    """Dask logs a failed task's arguments, and its dashboard shows them. This one tells nothing."""

    def __init__(self, work: Callable[[], object]) -> None:
        self.pickled = pickle.dumps(work)


def _carry_out(sealed: _Sealed, wanted: str) -> object:
    """On a worker. Errors are returned, since Dask would log a message that may quote the talk."""
    if _version() != wanted:
        return MeetscopeError(f"a worker has Meetscope {_version()}, and needs {wanted}")
    try:
        with needing_extra("speech"):
            return pickle.loads(sealed.pickled)()
    except MeetscopeError as error:
        return MeetscopeError(f"on a worker: {error}")
    except Exception as error:
        return MeetscopeError(f"it went wrong on a worker ({type(error).__name__})")


@contextmanager
def _noticing_loss() -> Iterator[None]:
    try:
        yield
    except (OSError, RuntimeError, AttributeError, CancelledError) as error:
        raise ClusterLostError from error


@cache
def _version() -> str:
    return version("meetscope")
