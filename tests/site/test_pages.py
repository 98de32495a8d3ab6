"""What the built sample holds, read from its files."""

import gzip
import html
import json
import re
from urllib.parse import unquote, urljoin, urlsplit
from xml.etree import ElementTree

from tests.site.sample import HOST, WITHHELD

LESSON = "lessons-learned/queue/cap-the-retries"
QUEUE = "decisions/ADR-003-use-a-queue"


def article(project, place):
    page = project.read(f"site/{place}/index.html")
    return page[page.index("<article") : page.index("</article>")]


def words(markup):
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", markup)).split())


def test_the_work_tree_stays_clean(built):
    assert built.git("status", "--porcelain") == ""


def test_nothing_private_is_in_any_file_or_index(built):
    for path, data in built.files().items():
        if path.startswith("site/"):
            plain = gzip.decompress(data) if data.startswith(b"\x1f\x8b") else data
            assert WITHHELD.encode() not in plain.lower() + path.encode(), path
    assert (built.root / "site/lessons-learned/web/shown/index.html").exists()


def test_a_link_to_something_private_is_plain_text(built):
    assert "See a draft, mine, a session, the ignored and a template." in words(
        article(built, LESSON)
    )
    assert "See a draft, mine,\na session," in built.read(f"site/{LESSON}.md")


def test_every_link_image_and_anchor_resolves_under_a_sub_path(built):
    files = {path: data for path, data in built.files().items() if path.startswith("site/")}
    pages = [path for path in files if path.endswith(".html") and path != "site/404.html"]
    for path in pages:
        for address in re.findall(r'<\w[^<>]*? (?:href|src)="([^"]*)"', files[path].decode()):
            url = urlsplit(urljoin(f"/{path}", html.unescape(address)))
            if not url.netloc:
                place = unquote(url.path)[1:] + ("index.html" if url.path.endswith("/") else "")
                assert place in files, (path, address)
                anchor = f'id="{unquote(url.fragment)}"'.encode()
                assert not url.fragment or anchor in files[place], (path, address)


def test_every_page_has_a_markdown_copy_whose_links_resolve(built):
    site = built.root / "site"
    for page in site.rglob("index.html"):
        copy = re.search(r'type="text/markdown" href="([^"]+)"', page.read_text("utf-8"))[1]
        file = page.parent / unquote(copy)
        for address in re.findall(r"(?<!\\)\]\(([^):#]+)[)#]", file.read_text("utf-8")):
            assert (file.parent / unquote(address)).exists(), (file, address)


def test_a_note_shows_its_history_linked_to_the_host(built):
    page = article(built, LESSON)
    landed, changed = built.git("rev-parse", "HEAD~", "HEAD").split()
    assert f"Landed 2025-11-05 by Test Author in {landed[:7]} ( #12 )" in words(page)
    assert f"Last changed 2025-12-01 by Test Author in {changed[:7]}" in words(page)
    for address in (f"commit/{landed}", "pull/12", f"edit/main/knowledge/{LESSON}.md"):
        assert f'href="{HOST}/{address}"' in page


def test_a_source_file_leads_to_the_host(built):
    assert f'href="{HOST}/blob/main/src/queue/worker.py#L1"' in article(built, QUEUE)


def test_a_backlink_quotes_the_sentence_that_cites(built):
    backlinks = words(article(built, QUEUE)).partition("Linked from")[2]
    assert "Cap the retries The broker of ADR-3 retried for ever." in backlinks
    assert "long night" not in backlinks


def test_relations_keep_their_types(built):
    assert "Caused by ADR-002 Use Redis" in words(article(built, LESSON))
    assert "Supersedes ADR-002 Use Redis" in words(article(built, QUEUE))


def test_a_superseded_record_names_its_successor_and_the_end_of_its_chain(built):
    page = article(built, "decisions/ADR-001-poll-the-database")
    assert words(page.partition("<h1")[0]).endswith(
        "Superseded. Replaced by ADR-002 Use Redis , which was replaced by ADR-003 Use a queue . "
        "Read ADR-003 instead."
    )


def test_home_shows_proposed_decisions(built):
    waiting = words(article(built, ".")).partition("Proposed")[2]
    assert waiting.startswith(" ADR-004 Shard orders proposed")


def test_the_health_page_lists_what_check_warns_of(built):
    page = words(article(built, "health"))
    assert "1 Retired but cited 1 Dead paths 1 Due for review" in page
    assert "src/gone/** matches no file" in page
    assert "src/queue/worker.py:1 This cites ADR-001" in page


def test_the_code_map_leads_from_paths_to_notes(built):
    page = words(article(built, "code"))
    assert "src/queue/** governed by ADR-003 Use a queue" in page
    assert "src/queue/worker.py cites ADR-001 Poll the database superseded" in page


def test_the_files_for_programs(built):
    assert f"- [ADR-003: Use a queue]({QUEUE}.md): (accepted, " in built.read("site/llms.txt")
    graph = json.loads(built.read("site/graph.json"))
    assert len(graph["nodes"]) == 8
    link = {"source": f"knowledge/{LESSON}.md", "target": f"knowledge/{QUEUE}.md"}
    assert link | {"type": "mentions"} in graph["links"]
    entry = ElementTree.fromstring(built.read("site/feed.xml")).find("{*}entry")
    assert entry.findtext("{*}title") == "Cap the retries"
    assert entry.findtext("{*}updated") == "2025-12-01T00:00:00Z"


def test_an_svg_loses_its_scripts(built):
    drawing = built.read("site/decisions/img/sketch.svg")
    assert "teal" in drawing and "window.ran" not in drawing
