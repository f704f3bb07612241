"""The browser code as single strings, which is how components and the exported page need it."""

import re
from functools import cache

from meetscope.assets import WEB

_IMPORT = re.compile(r'^import .* from "\./(.+)\.js";\n', re.MULTILINE)


@cache
def script(*entries: str) -> str:
    """The named modules after all that they import, as one module. Their names must not clash."""
    sources: dict[str, str] = {}

    def add(name: str) -> None:
        source = (WEB / f"{name}.js").read_text(encoding="utf-8")
        for imported in _IMPORT.findall(source):
            add(imported)
        sources.setdefault(name, _IMPORT.sub("", source))

    for entry in entries:
        add(entry)
    return "\n".join(sources.values())


@cache
def styles(*names: str) -> str:
    return "\n".join((WEB / f"{name}.css").read_text(encoding="utf-8") for name in names)
