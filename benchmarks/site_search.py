"""The site's search in Chromium: its accuracy, the bytes to the first hit, and a slow phone.

`benchmarks.site` runs this on the sites that it builds. For other questions, in the format that
`benchmarks.recall` describes: `python -m benchmarks.site_search REPO QUESTIONS.tsv`.
"""

import contextlib
import gzip
import http.server
import mimetypes
import shutil
import statistics
import sys
import threading
import time
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote, urlsplit

from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks.harness import print_table, read_tsv
from benchmarks.recall import KINDS, Question

_QUERIES = (
    "rebase",
    "postgers sequnce restart",
    "how do I find and delete the large files that make the server run out of disk space",
)
# Lighthouse's mobile settings: 1.6 Mbit/s, 150 ms and a processor four times slower.
_SLOW_4G = {"offline": False, "latency": 150, "downloadThroughput": 2e5, "uploadThroughput": 9e4}
_DONE = ".kg-hero .kg-results[aria-busy=false]"


def measure(repo: Path, large: Path | None, questions: Path) -> None:
    """Measure sites that are built. The questions are about the first."""
    if not (program := shutil.which("chromium") or shutil.which("chromium-browser")):
        print("Search is not measured: Chromium is not on PATH.\n")
        return
    asked = read_tsv(questions)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program)
        quality(browser, repo / "site", [each for each in asked if each["path"]])
        for each in filter(None, (repo, large)):
            first_hit(browser, each)


def quality(browser: Browser, site: Path, questions: list[Question]) -> None:
    ranks = []
    with hosting(site) as (url, _), browser.new_page() as page:
        page.goto(url)
        for question in questions:
            right = {f"/{path.removesuffix('.md')}/" for path in question["path"].split("|")}
            found = enumerate(results(page, question["query"])[:5], 1)
            ranks.append((question["kind"], next((1 / n for n, at in found if at in right), 0)))
    groups = ([rank for kind, rank in ranks if of in ("all", kind)] for of in ("all", *KINDS))
    row = "The site (target: 0.55)", *(f"{statistics.mean(g):.2f}" if g else "" for g in groups)
    print_table((f"MRR@5, {len(questions)} questions", "all", *KINDS), [row])


def results(page: Page, query: str) -> list[str]:
    page.get_by_label("Search the notes").fill(query)
    page.wait_for_selector(_DONE)
    links = page.eval_on_selector_all("a.kg-result", "links => links.map(link => link.href)")
    return [unquote(urlsplit(link).path) for link in links]


def first_hit(browser: Browser, repo: Path) -> None:
    """Measure a throttled phone with an empty cache, from the home page to the results."""
    rows = []
    with hosting(repo / "site") as (url, sizes):
        for query in _QUERIES:
            sizes.clear()
            with browser.new_page(viewport={"width": 360, "height": 740}) as page:
                tools = page.context.new_cdp_session(page)
                tools.send("Network.enable")
                tools.send("Network.emulateNetworkConditions", _SLOW_4G)
                tools.send("Emulation.setCPUThrottlingRate", {"rate": 4})
                page.goto(url)
                started = time.perf_counter()
                if not results(page, query):
                    raise SystemExit(f"Nothing was found for {query!r}.")
                seconds = time.perf_counter() - started
            rows.append((query, f"{sum(sizes) // 1000} KB", f"{seconds:.1f} s"))
    count = len(list((repo / "knowledge").rglob("*.md")))
    print_table((f"{count:,} notes", "With gzip (target at 1,867: 400 KB)", "After typing"), rows)


@contextlib.contextmanager
def hosting(site: Path) -> Iterator[tuple[str, list[int]]]:
    """Serve a site with gzip, and record the size of each response."""
    sizes: list[int] = []

    class Handler(http.server.SimpleHTTPRequestHandler):
        protocol_version = "HTTP/1.1"

        def do_GET(self) -> None:
            file = site / unquote(urlsplit(self.path).path).lstrip("/")
            file = file / "index.html" if file.is_dir() else file
            if not file.is_file():
                return self.send_error(404)
            sizes.append(len(data := gzip.compress(file.read_bytes(), 6)))
            self.send_response(200)
            self.send_header("Content-Type", mimetypes.guess_type(file)[0] or "text/plain")
            self.send_header("Content-Encoding", "gzip")
            self.send_header("Content-Length", str(len(data)))
            self.end_headers()
            self.wfile.write(data)
            return None

        def log_message(self, format: str, *args: object) -> None:
            pass

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/", sizes
        server.shutdown()


if __name__ == "__main__":
    measure(Path(sys.argv[1]), None, Path(sys.argv[2]))
