"""The search index. Pagefind reads a minimal copy of each note, which is faster than its page."""

import contextlib
import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterator, Mapping
from html import escape
from pathlib import Path
from typing import NamedTuple

from kmgen.core.errors import KmgenError
from kmgen.site.catalog import Card

FOLDER = "pagefind"
_EXCLUDED = ".headerlink, .kg-diagram"
_HIGHLIGHTING = re.compile(r'<span class="[a-z0-9]{1,3}">([^<]*)</span>')
# These scripts put no spaces between words, so each character is indexed as one. See search.js.
_UNSPACED = re.compile("[\u3040-\u30ff\u3400-\u9fff]")


class SearchPage(NamedTuple):
    title: str
    html: str
    card: Card | None


@contextlib.contextmanager
def indexing(entries: Mapping[str, SearchPage], language: str, site_dir: Path) -> Iterator[None]:
    """Index the pages, keyed by their path in the site, while the caller does other work."""
    import pagefind_bin

    target = site_dir.absolute() / FOLDER
    shutil.rmtree(target, ignore_errors=True)
    command = [str(pagefind_bin.get_executable()), "--site", "pages", "--output-path", str(target)]
    command += ["--exclude-selectors", _EXCLUDED, "--silent"]
    # Ignore Pagefind settings that are meant for another site.
    own = {name: value for name, value in os.environ.items() if not name.startswith("PAGEFIND_")}
    with tempfile.TemporaryDirectory(prefix="kmgen-") as scratch:
        # Pagefind refuses a site with no words.
        for site_path, entry in (entries or {"index.html": SearchPage("Home", "", None)}).items():
            file = Path(scratch, "pages", site_path)
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(_document(entry, language).encode("utf-8", "replace"))
        with subprocess.Popen(
            command, cwd=scratch, env=own, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
        ) as pagefind:
            try:
                yield
                reported = pagefind.communicate()[0].decode(errors="replace").strip()
            finally:
                pagefind.kill()
    if pagefind.returncode:
        raise KmgenError(f"Pagefind could not index the site: {reported or pagefind.returncode}")
    for unused_ui in [*target.glob("pagefind-*ui.*"), *target.glob("pagefind-highlight.js")]:
        unused_ui.unlink()


def _document(entry: SearchPage, language: str) -> str:
    title, html, card = entry
    facts = [("meta", "title", title)]
    if card:
        facts += [("filter", "kind", card.kind_name), ("filter", "status", card.status)]
        facts += [("filter", "tag", tag) for tag in card.tags]
        facts += [("meta", "kind", card.kind), ("meta", "status", card.status)]
    marks = "".join(
        f'<i data-pagefind-{use}="{name}[title]" title="{escape(value)}"></i>'
        for use, name, value in facts
        if value
    )
    tags = escape(" ".join(card.tags)) if card else ""
    body = _HIGHLIGHTING.sub(r"\1", html)
    text = f"<h1>{escape(title)}</h1>{body}<p>{tags}</p>"
    spaced = text if text.isascii() else _UNSPACED.sub(r" \g<0> ", text)
    return f'<html lang="{escape(language)}"><body>{marks}{spaced}</body></html>'
