"""A language model on any OpenAI-compatible server, if the owner has named one. None is looked for."""

import os
import re
import threading
from collections.abc import Iterator
from dataclasses import dataclass, field
from queue import Empty, SimpleQueue
from time import monotonic
from typing import Any, Self
from urllib.parse import urlsplit

from meetscope.errors import MeetscopeError

URL_VARIABLE, NAME_VARIABLE = "MEETSCOPE_LLM_URL", "MEETSCOPE_LLM_MODEL"
KEY_VARIABLE, SECONDS_VARIABLE = "MEETSCOPE_LLM_KEY", "MEETSCOPE_LLM_SECONDS"
_HEADERS = {"host", "accept", "content-type", "content-length", "user-agent", "authorization"}


class NotWrittenError(MeetscopeError):
    pass


@dataclass(frozen=True)
class ConnectedModel:
    url: str
    name: str
    key: str = field(default="", repr=False)
    seconds: float = 60.0
    """For a whole reply."""

    @classmethod
    def from_environment(cls) -> Self | None:
        url, name = (os.environ.get(one, "").strip() for one in (URL_VARIABLE, NAME_VARIABLE))
        if not url or not name:
            return None
        seconds = os.environ.get(SECONDS_VARIABLE, "").strip()
        patience = float(seconds) if re.fullmatch(r"\d{1,6}(\.\d+)?", seconds) else cls.seconds
        return cls(
            url if "://" in url else f"http://{url}",
            name,
            os.environ.get(KEY_VARIABLE, ""),
            patience,
        )

    @property
    def host(self) -> str:
        return self.url.split("/")[2].rpartition("@")[2]

    def reply(self, instructions: str, text: str, most_tokens: int) -> Iterator[str]:
        """Piece by piece. It is given no tools. Raises NotWrittenError if it fails or is too slow."""
        pieces: SimpleQueue[str | Exception | None] = SimpleQueue()
        is_over, deadline = threading.Event(), monotonic() + self.seconds

        def fetch() -> None:
            try:
                for piece in self._stream(instructions, text, most_tokens):
                    if is_over.is_set():
                        break
                    pieces.put(piece)
                pieces.put(None)
            # A server can send anything, and the client trusts its shape.
            except Exception as error:
                pieces.put(error)

        # In a thread, since a server that drips bytes never trips a socket's timeout.
        threading.Thread(target=fetch, daemon=True).start()
        try:
            while (left := deadline - monotonic()) > 0:
                if (piece := pieces.get(timeout=left)) is None:
                    return
                if isinstance(piece, Exception):
                    raise NotWrittenError(
                        f"{self.name} at {self.host} {_failure(piece)}."
                    ) from piece
                yield piece
            raise Empty
        except Empty:
            raise NotWrittenError(
                f"{self.name} at {self.host} took over {self.seconds:g} seconds."
            ) from None
        finally:
            is_over.set()

    def _stream(self, instructions: str, text: str, most_tokens: int) -> Iterator[str]:
        import openai

        # The text goes to this address alone: by no proxy, and after no redirect.
        transport = openai.DefaultHttpxClient(
            trust_env=False, follow_redirects=False, event_hooks={"request": [_drop_other_headers]}
        )
        base = self.url if urlsplit(self.url).path.strip("/") else f"{self.url.rstrip('/')}/v1"
        key = self.key or "none"
        with openai.OpenAI(
            base_url=base,
            api_key=key,
            timeout=self.seconds,
            max_retries=0,
            http_client=transport,
        ) as client:
            for chunk in client.chat.completions.create(
                model=self.name,
                messages=[
                    {"role": "system", "content": instructions},
                    {"role": "user", "content": text},
                ],
                max_tokens=most_tokens,
                temperature=0,
                stream=True,
                extra_headers={"Authorization": f"Bearer {key}"},
            ):
                yield "".join(choice.delta.content or "" for choice in chunk.choices)


def half_a_setting() -> str | None:
    """What to tell someone who has given a model's address or its name, but not both."""
    unset = [one for one in (URL_VARIABLE, NAME_VARIABLE) if not os.environ.get(one, "").strip()]
    return f"No language model is used, as {unset[0]} is not set." if len(unset) == 1 else None


def _drop_other_headers(request: Any) -> None:
    """The client adds some from the environment, where they are meant for an OpenAI account."""
    for name in set(request.headers) - _HEADERS:
        del request.headers[name]


def _failure(error: Exception) -> str:
    if status := getattr(error, "status_code", None):
        return f"refused, with status {status}"
    return (
        "cannot be reached"
        if type(error).__name__ in ("APIConnectionError", "APITimeoutError")
        else "sent no reply that can be read"
    )
