"""The site in Chromium, under a sub-path. `tab` fails on any error or outside request."""

import os
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.site.sample import MARKED

QUEUE = "decisions/ADR-003-use-a-queue/"
expect.set_options(timeout=20_000)


@pytest.fixture
def url(built, publish):
    return publish(built.root / "site")


def search(tab, query):
    tab.keyboard.press("/")
    tab.keyboard.type(query)
    return tab.locator(".kg-result strong")


def test_search_works_by_keyboard(tab, url):
    tab.goto(url + QUEUE)
    expect(search(tab, "night")).to_have_text(["Cap the retries"])
    tab.keyboard.press("ArrowDown")
    tab.keyboard.press("Enter")
    expect(tab).to_have_url(url + "lessons-learned/queue/cap-the-retries/?mark=night")


def test_the_page_for_a_wrong_address_needs_no_file_that_it_cannot_find(tab, url):
    tab.goto(url + "404.html")
    expect(tab.locator("h1")).to_have_text("Page not found")


def test_the_sidebar_scrolls_to_the_page(tab, url):
    tab.set_viewport_size({"width": 1360, "height": 400})
    tab.goto(url + "lessons-learned/web/shown/")
    expect(tab.locator(".kg-tree [aria-current]")).to_be_in_viewport(ratio=0.9)


def test_search_filters_combine(tab, url):
    tab.goto(url)
    tab.get_by_label("Search the notes").fill("broker")
    titles = tab.locator(".kg-result strong")
    expect(titles).to_have_count(3)
    tab.get_by_label("Filter by kind").select_option("Decision")
    expect(titles).to_have_count(2)
    tab.get_by_label("Filter by tag").select_option("queue")
    expect(titles).to_have_text(["ADR-003: Use a queue"])
    tab.get_by_label("Filter by status").select_option("proposed")
    expect(tab.get_by_text("No note matches")).to_be_visible()


def test_search_finds_a_word_in_a_table(tab, url):
    tab.goto(url)
    expect(search(tab, "monthly")).to_have_text(["ADR-003: Use a queue"])


def test_search_finds_a_word_in_a_script_without_spaces(tab, url):
    tab.goto(url)
    expect(search(tab, "倉庫")).to_have_text(["Sizes"])
    expect(tab.locator(".kg-result p")).to_contain_text("東京の倉庫を")
    tab.keyboard.press("Enter")
    expect(tab.locator("h1")).to_have_text("Sizes")


def test_a_notes_markup_stays_text_everywhere(tab, url):
    tab.goto(url + "graph/")
    tab.get_by_label("Find a note").fill("onerror")
    expect(tab.locator(".kg-explorer__panel")).to_contain_text(MARKED)
    tab.keyboard.press("Enter")
    expect(tab.locator(".kg-explorer__panel h2")).to_contain_text(MARKED)
    tab.locator("h1").click()
    expect(search(tab, "quokka")).to_contain_text([MARKED])
    expect(tab.locator(".kg-result p")).to_contain_text(MARKED)
    assert tab.evaluate("window.ran") is None
    tab.keyboard.press("Enter")
    expect(tab.locator("h1")).to_contain_text(MARKED)
    for place in ("", "tags/", "decisions/img/sketch.svg"):
        assert tab.evaluate("window.ran") is None
        tab.route("**/favicon.ico", lambda route: route.fulfill(body=""))
        tab.goto(url + place)
    assert tab.evaluate("window.ran") is None


def test_a_note_draws_its_diagram_images_and_neighbours(tab, url):
    tab.goto(url + QUEUE)
    expect(tab.locator(".kg-diagram svg")).to_contain_text("Producer")
    tab.get_by_label("Enlarge the diagram").click()
    expect(tab.locator("dialog svg")).to_contain_text("Producer")
    tab.get_by_role("button", name="Close", exact=True).click()
    tab.get_by_alt_text("A sketch").scroll_into_view_if_needed()
    tab.wait_for_function("[...document.images].every(image => image.naturalWidth)")
    tab.get_by_label("Neighbours").get_by_role("link", name="Cap the retries").locator(
        "circle"
    ).click()
    expect(tab.locator("h1")).to_have_text("Cap the retries")


def test_a_phone_can_search_and_browse_without_scrolling_sideways(tab, url):
    tab.set_viewport_size({"width": 320, "height": 740})
    for place in ("", "decisions/", "timeline/", "graph/", "code/", "health/", "tags/", QUEUE):
        tab.goto(url + place)
        assert tab.evaluate("document.documentElement.scrollWidth") <= 320, place
    tab.goto(url + "decisions/")
    badge, date = (
        tab.locator(f"td{each}").first.bounding_box() for each in (" .kg-badge", ".kg-quiet")
    )
    assert badge["x"] + badge["width"] < date["x"]
    tab.locator(".md-header [type=search]").click()
    tab.keyboard.type("night")
    expect(tab.locator(".kg-result")).to_be_in_viewport(ratio=1)
    tab.keyboard.press("Escape")
    tab.get_by_role("button", name="Menu").click()
    tab.get_by_role("link", name="Timeline").first.click()
    expect(tab).to_have_url(url + "timeline/")


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_nothing(tab, url, scheme):
    folders = os.environ.get("NODE_PATH", "").split(os.pathsep)
    axe = next(filter(Path.exists, (Path(each, "axe-core/axe.min.js") for each in folders)), None)
    if not axe:
        pytest.skip("axe-core is not on NODE_PATH")
    tab.emulate_media(color_scheme=scheme)
    graph = "graph/?note=knowledge/decisions/ADR-003-use-a-queue.md"
    places = ["", "decisions/?status=retired", QUEUE, "decisions/ADR-002-use-redis/", "health/"]
    for place in [*places, graph, *(["timeline/", "code/", "tags/"] if scheme == "light" else [])]:
        tab.goto(url + place)
        if not place:
            expect(search(tab, "broker")).to_have_count(3)
        if "status" in place:
            tab.locator(".kg-facet summary", has_text="Status").click()
        expect(tab.locator("pre.kg-diagram")).to_have_count(0)
        tab.add_script_tag(path=axe)
        found = tab.evaluate("axe.run({resultTypes: ['violations']})")["violations"]
        assert not [(place, each["id"], each["nodes"][0]["html"]) for each in found]


def test_zensical_gives_the_same_site(tab, built, publish, tmp_path):
    pytest.importorskip("zensical", reason="the zensical extra is not installed")
    built.kmgen("build", "--engine", "zensical", "--out", tmp_path / "out")
    tab.goto(publish(tmp_path / "out") + QUEUE)
    expect(tab.locator("[name=generator]")).to_have_attribute("content", re.compile("zensical"))
    expect(tab.locator(".kg-backlinks")).to_contain_text("retried for ever")
    expect(tab.locator(".kg-diagram svg")).to_contain_text("Producer")
    expect(search(tab, "night")).to_have_text(["Cap the retries"])
    tab.keyboard.press("Enter")
    expect(tab.locator("h1")).to_have_text("Cap the retries")
