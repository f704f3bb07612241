"""Addresses: of a moment in the app, and of the same moment in a recording that lives elsewhere."""

import re
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv6Address
from socket import inet_aton
from urllib.parse import parse_qsl, urlencode, urlsplit

from meetscope.storage.catalogue import Entry


def meeting_href(entry: Entry, time: float | None = None, query: str = "") -> str:
    parameters = {"id": entry.id, "t": "" if time is None else f"{time:.2f}", "find": query}
    return "/meeting?" + urlencode({name: value for name, value in parameters.items() if value})


@dataclass(frozen=True)
class TimedLink:
    """An address with a gap for the seconds, so that the player can fill it in as it plays."""

    before: str
    after: str
    offset: float

    def at(self, time: float) -> str:
        return f"{self.before}{max(int(time + self.offset), 0)}{self.after}"


def timed_link(entry: Entry) -> TimedLink | None:
    if not re.match("https?://", entry.url, re.IGNORECASE):
        return None
    parts = urlsplit(entry.url)._replace(fragment="")
    host = (parts.hostname or "").removeprefix("www.").removeprefix("m.")
    if host in ("youtube.com", "youtu.be"):
        kept = [
            (name, value) for name, value in parse_qsl(parts.query) if name not in ("t", "start")
        ]
        return TimedLink(
            parts._replace(query=urlencode([*kept, ("t", "")])).geturl(), "s", entry.url_offset
        )
    return TimedLink(
        f"{parts.geturl()}#t=", "s" if host.endswith("vimeo.com") else "", entry.url_offset
    )


def public_link(entry: Entry) -> TimedLink | None:
    """For a file that others get: no login, and no loopback address, which leads them elsewhere."""
    if not (link := timed_link(entry)):
        return None
    parts = urlsplit(entry.url)
    return None if parts.username or _is_loopback(parts.hostname or "") else link


def _is_loopback(host: str) -> bool:
    host = host.removesuffix(".")
    address: IPv4Address | IPv6Address
    try:
        # As browsers read it, for which `127.1` and `0x7f000001` are addresses too.
        address = IPv6Address(host) if ":" in host else IPv4Address(inet_aton(host))
    except (OSError, ValueError):
        return f".{host}".endswith(".localhost")
    address = getattr(address, "ipv4_mapped", None) or address
    return address.is_loopback or address.is_unspecified
