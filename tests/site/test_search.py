"""The site's search in Chromium, and `recall` on the same notes and queries."""

import json
import os
import re
import shutil

import pytest
from playwright.sync_api import expect

from kmgen.core.errors import KmgenError
from kmgen.search.indexing import stems_of
from kmgen.search.search import search
from kmgen.search.words import record_number, words_of
from kmgen.site.compose import Composer
from kmgen.site.mkdocs_file import read_settings
from kmgen.site.search import FOLDER, indexing
from kmgen.workspace.project import project_workspace
from tests.project import Project

FILLER = "".join(f"Paragraph {n} says little about anything.\n\n" for n in range(700))
NOTES = {
    "docs/adr/0007-queue.md": "---\nstatus: superseded\nsuperseded_by: ADR-32\n---\n"
    "# Queue jobs in Redis\n\nThe queue is a Redis list. A queue is simple.\n",
    "docs/adr/0032-broker.md": "---\nstatus: accepted\ntags: [jobs]\n---\n"
    "# Adopt a broker\n\nIt holds the queue.\n",
    "docs/adr/0033-limits.md": "---\nstatus: proposed\n---\n"
    "# Limits of ADR-32\n\nADR-32 allows 32 workers, and ADR 32 has 32 queues.\n",
    "knowledge/native.md": "# Native module\n\nWe wrote it in C++ for speed.\n",
    "knowledge/plain.md": "# C library\n\nC is old. C is small. The user has an id. Max size.\n",
    "knowledge/pool.md": "# Pool exhaustion\n\nWorkers hang, as Postgres connections leaked. "
    "Raise `max_size` in `openConnectionPool`, and match with `=~`.\n\n"
    "```python\nraise TimeoutError('QueuePool limit of size 5 overflow 10 reached')\n```\n",
    "knowledge/japanese.md": "# Sizes\n\nこの設計では東京の倉庫を使います。\n",
    "knowledge/korean.md": "# Payments\n\n결제는 트랜잭션을 분리한다.\n",
    "knowledge/cleanup.md": "# Tidy up\n\nRemove the constructor directory. Größe zählt.\n",
    "knowledge/long.md": f"# Long\n\nA walrus.\n\n{FILLER[:5000]}\n\n<details><summary>More"
    f"</summary>\n\nThe walrus **sleeps** on ice.\n\n</details>\n\n{FILLER}A narwhal.\n",
}
NUMBERS = [
    "ADR 32",
    "adr-32",
    "ADR-032",
    "adr32",
    "#32",
    "32",
    "0032",
    "ＡＤＲ–３２",
    "decision 32",
]
FIRST = {
    **dict.fromkeys(NUMBERS, "Adopt a broker"),
    "why do our workers keep hanging after a while?": "Pool exhaustion",
    "app.py:12 TimeoutError: QueuePool limit of size 20 overflow 0 reached": "Pool exhaustion",
    "postgers conections": "Pool exhaustion",
    "max_size": "Pool exhaustion",
    "openConnectionPool": "Pool exhaustion",
    "=~": "Pool exhaustion",
    "C++": "Native module",
    "東京の倉庫": "Sizes",
    "倉": "Sizes",
    "트랜잭션": "Payments",
    "결제가": "Payments",
    "delete folder": "Tidy up",
    "deleted folders": "Tidy up",
    "written": "Native module",
    "constructor": "Tidy up",
    "GROSSE": "Tidy up",
    "redis": "Adopt a broker",
}


@pytest.fixture(scope="module")
def _shared():
    return {}


@pytest.fixture
def notes(_shared, tmp_path_factory):
    if not _shared:
        project = Project(tmp_path_factory.mktemp("search"))
        project.git("init", "-q", "--template=")
        project.write("kmgen.toml", 'dir = ["knowledge", "docs/adr"]\n')
        for path, text in NOTES.items():
            project.write(path, text)
        project.kmgen("build")
        _shared["project"] = project
    return _shared["project"]


def find(tab, query):
    tab.get_by_label("Search the notes").fill(query)
    return titles(tab)


def titles(tab):
    tab.wait_for_selector(".kg-results[aria-busy=false]")
    return [
        re.sub(r"^ADR-\d+: ", "", t) for t in tab.locator(".kg-result strong").all_inner_texts()
    ]


def test_recall_finds_every_kind_of_query(notes):
    workspace = project_workspace(start=str(notes.root))
    assert {query: search([workspace], query).hits[0].title for query in FIRST} == FIRST


def test_the_site_finds_every_kind_of_query(tab, notes, publish):
    tab.goto(publish(notes.root / "site"))
    script = """async (queries) => {
        const { search } = await import(new URL("assets/kmgen/search/results.js", location));
        const first = async (query) => (await (await search(query, {})).pages[0]())[0].note.title;
        return Promise.all(queries.map(first));
    }"""
    found = [re.sub(r"^ADR-\d+: ", "", title) for title in tab.evaluate(script, list(FIRST))]
    assert dict(zip(FIRST, found, strict=True)) == FIRST
    assert find(tab, "adr-32")[0] == "Adopt a broker"
    status = tab.locator(".kg-hero .kg-results output")
    find(tab, "postgers")
    expect(status).to_contain_text("“postgres” instead of “postgers”")
    for query in ("zzzzqqq", "ADR 99", "((", "\\"):
        assert find(tab, query) == []
        expect(status).to_have_text("No note matches")

    text = "Don't re-RUN the user's ADR_007 Straße ŁÓDŹ ＡＢＣ a_b "
    text += "हिन्दी ภาษา 東京の倉庫x 결제는 flies agreed"
    script = """async ([text, queries]) => {
        const load = (name) => import(new URL(`assets/kmgen/${name}.js`, location));
        const { words } = await (await load("search/results")).loadIndex();
        const stems = words.of(text).map((word) => words.stem(word));
        return [words.of(text), stems, queries.map((await load("numbers")).recordNumber)];
    }"""
    queries = [*NUMBERS, "utf8", "http 404", "-5", ".5", "adr"]
    words, stems, numbers = tab.evaluate(script, [text, queries])
    assert (words, stems) == (words_of(text), [*map(stems_of(words).get, words)])
    assert numbers == list(map(record_number, queries)) == [32] * len(NUMBERS) + [None] * 5


def test_a_retired_record_comes_last_and_filters_stay_in_the_address(tab, notes, publish):
    tab.goto(publish(notes.root / "site"))
    assert find(tab, "ADR 7")[0] == "Queue jobs in Redis"
    assert find(tab, "redis jobs queue")[:2] == ["Adopt a broker", "Queue jobs in Redis"]
    found = find(tab, "queue")
    assert found[0] == "Adopt a broker"
    assert found.index("Limits of ADR-32") < found.index("Queue jobs in Redis")
    expect(tab.locator(".kg-result", has_text="in Redis")).to_contain_text(
        "superseded", ignore_case=True
    )
    expect(tab.locator(".kg-successor")).to_have_text("Superseded by ADR-0032: Adopt a broker")
    tab.get_by_label("Filter by collection").select_option(label="Knowledge")
    assert titles(tab) == ["Pool exhaustion"]
    tab.get_by_label("Filter by collection").select_option("")
    tab.get_by_label("Filter by status").select_option("superseded")
    assert titles(tab) == ["Queue jobs in Redis"]
    tab.goto(tab.url)
    assert titles(tab) == ["Queue jobs in Redis"]
    for key in ("ArrowDown", "ArrowDown", "Enter"):
        tab.keyboard.press(key)
    expect(tab.locator("h1")).to_contain_text("Adopt a broker")
    tab.go_back()
    assert titles(tab) == ["Queue jobs in Redis"]


def test_a_result_opens_at_its_passage(tab, notes, publish):
    url = publish(notes.root / "site")
    for query, marked in (("sleeping walrus", ["walrus", "sleeps"]), ("narwhal", ["narwhal"])):
        tab.goto(url)
        find(tab, query)
        tab.keyboard.press("Enter")
        expect(tab.locator("article mark")).to_have_text(marked)
        expect(tab.locator("article mark").first).to_be_in_viewport()
        box = tab.locator("article mark").first.bounding_box()
        assert box["width"] > box["height"]


def test_an_open_tab_follows_a_new_deployment_or_says_that_it_failed(
    browser, notes, built, publish, tmp_path
):
    shutil.copytree(notes.root / "site", tmp_path / "site")
    index = tmp_path / "site" / FOLDER
    with browser.new_page() as tab:
        tab.goto(publish(tmp_path / "site"))
        assert find(tab, "quokka") == []
        shutil.rmtree(index)
        assert find(tab, "walrus") == []
        expect(tab.locator(".kg-hero output")).to_contain_text("did not load")
        shutil.copytree(notes.root / "site" / FOLDER, index)
        assert find(tab, "monthly") == []
        shutil.rmtree(index)
        shutil.copytree(built.root / "site" / FOLDER, index)
        # As after a rollback, the files are older than those in the browser's cache.
        for file in index.glob("*.json"):
            os.utime(file, (10**9, 10**9))
        assert find(tab, "Monthly") == ["Use a queue"]


def test_each_term_is_in_the_file_that_the_index_names(notes):
    folder = notes.root / "site" / FOLDER
    starts = json.loads((folder / "index.json").read_bytes())["starts"]
    shards = [json.loads((folder / f"terms/{n}.json").read_bytes()) for n in range(len(starts))]
    keys = [key for shard in shards for key in shard]
    assert len(shards) > 1
    assert ([next(iter(shard)) for shard in shards], keys) == (starts, sorted(set(keys)))


def test_another_process_writes_the_same_index_or_reports_why_not(notes, tmp_path, monkeypatch):
    workspace = project_workspace(start=str(notes.root))
    pages = Composer(workspace).compose(read_settings(workspace), notes.root).searchable
    monkeypatch.setattr("kmgen.site.search._PAGES_WORTH_A_PROCESS", 0)
    with indexing(pages, tmp_path):
        pass
    version = f"{FOLDER}/version.json"
    assert (tmp_path / version).read_bytes() == (notes.root / "site" / version).read_bytes()
    with pytest.raises(KmgenError, match="NotADirectory"), indexing(pages, tmp_path / version):
        pass
