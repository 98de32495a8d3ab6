"""Lists, the graph, lineage, pictures and menus in Chromium, on one site of 430 notes."""

import datetime
from itertools import combinations
from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect

from tests.project import Project

expect.set_options(timeout=20_000)
SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="1600" height="200">{}</svg>'
LINE = '<path d="M0 100H1600" stroke="{}" stroke-width="20"/>'
RECORDS = {
    1: ("Superseded", "superseded_by: ADR-2", ""),
    2: ("Superseded", "superseded_by: ADR-3\napplies_to: [API, web]", ""),
    3: (
        "Implementable",
        "applies_to: api",
        "## Context\n\n![Dark](dark.svg) ![Light](light.svg)\n\n## Decision\n\nWe will.",
    ),
    4: ("Accepted", "amends: [ADR-3]", "Unlike ADR-5.\n\n```sh\none\n```\n\n```sh\ntwo\n```"),
    5: ("Proposed", "applies_to: web", "See ADR-32."),
    6: ("Parked", "", ""),
}


@pytest.fixture(scope="module")
def _site():
    return []


@pytest.fixture
def url(_site, tmp_path_factory, publish):
    if not _site:
        project = Project(tmp_path_factory.mktemp("views"))
        project.git("init", "-q", "--template=")
        project.git("remote", "add", "origin", "https://gitlab.com/acme/shop.git")
        project.write("kmgen.toml", 'dir = ["adr", "ops"]\n[site]\nfilters = ["applies_to"]\n')
        for number in range(1, 221):
            usual = "Accepted", "", f"It follows ADR-{number // 3 + 6}." * (10 < number < 70)
            status, fields, text = RECORDS.get(number, usual)
            date = datetime.date(2020, 1, 1) + datetime.timedelta(7 * number)
            head = f"---\nstatus: {status}\ndate: {date}\n{fields}\n---\n"
            project.write(f"adr/ADR-{number:03}-choice.md", f"{head}# A choice\n\n{text}\n")
        for number in range(210):
            project.write(f"ops/lessons/tip-{number}.md", f"# Tip {number}\n")
        project.write("adr/dark.svg", SVG.format(LINE.format("black")))
        project.write("adr/light.svg", SVG.format(LINE.format("white")))
        project.commit()
        project.kmgen("build")
        _site.append(project.root / "site")
    return publish(_site[0])


def tick(tab, facet, *labels):
    tab.locator(".kg-facet summary", has_text=facet).click()
    for label in labels:
        tab.locator(".kg-facet[open]").get_by_role("checkbox", name=label, exact=True).click()
    tab.keyboard.press("Escape")


def test_the_log_filters_and_keeps_that_in_its_address(tab, url):
    tab.goto(url + "adr/")
    rows = tab.locator("tbody tr:not([hidden]) .kg-code")
    tick(tab, "Status", "Retired", "Implementable", "Parked")
    expect(rows).to_have_text(["ADR-001", "ADR-002", "ADR-003", "ADR-006"])
    tick(tab, "Applies to", "API")
    tab.locator("th button", has_text="Date").click()
    tab.goto(tab.url)
    expect(rows).to_have_text(["ADR-003", "ADR-002"])
    tab.locator(".kg-facet summary", has_text="Date").click()
    tab.locator("[name=from]").fill("2020-01-20")
    expect(rows).to_have_text(["ADR-003"])
    tab.get_by_label("Filter by text").fill("nowhere")
    expect(tab.get_by_text("Nothing matches")).to_be_visible()
    tab.get_by_text("Reset filters").click()
    tick(tab, "Status", "In force")
    expect(tab.locator(".kg-list output")).to_have_text("217 of 220")
    for spelling in ("ADR 32", "adr-32", "#032"):
        tab.get_by_label("Filter by text").fill(spelling)
        expect(rows.first).to_have_text("ADR-032")

    link = urlsplit(tab.get_by_text("New decision").get_attribute("href"))
    query = parse_qs(link.query)
    assert query["file_name"] == ["adr/ADR-221-short-title.md"]
    assert tab.evaluate("new Date().toLocaleDateString('sv')") in query["content"][0]


@pytest.mark.parametrize("place", ["adr/", "timeline/"])
def test_back_returns_to_the_same_place_in_a_long_list(tab, url, place):
    tab.goto(url + place)
    tab.get_by_text("Show more").click()
    link = tab.locator(".kg-list .kg-entries__title a").nth(210)
    link.scroll_into_view_if_needed()
    before = link.bounding_box()["y"]
    link.click()
    tab.wait_for_url("**/ADR-*/")
    tab.go_back()
    expect(link).to_be_in_viewport()
    assert link.bounding_box()["y"] == pytest.approx(before, abs=2)


def test_the_graph_goes_from_folders_to_a_note_by_keyboard(tab, url):
    tab.goto(url + "graph/")
    count, captions = tab.locator(".kg-explorer output"), tab.locator(".kg-explorer__captions div")
    expect(count).to_contain_text("430 notes in 2 folders")
    tab.evaluate("addEventListener('kmgen:select', (e) => (window.chosen = e.detail.note?.path))")
    tab.locator(".kg-explorer__canvas").focus()
    tab.keyboard.press("ArrowRight")
    tab.keyboard.press("Enter")
    expect(count).to_have_text("220 notes")
    unlinked = tab.locator(".kg-explorer__panel li")
    expect(unlinked).to_have_count(154)
    expect(unlinked.first).to_have_text("ADR-006 A choice")
    expect(captions.nth(20)).to_be_visible()
    boxes = captions.evaluate_all("all => all.map((each) => each.getBoundingClientRect().toJSON())")
    assert not [
        (a, b)
        for a, b in combinations(boxes, 2)
        if min(a["right"], b["right"]) - max(a["left"], b["left"]) > 1
        and min(a["bottom"], b["bottom"]) - max(a["top"], b["top"]) > 1
    ]

    tab.get_by_label("Find a note").fill("adr 3")
    tab.keyboard.press("Enter")
    expect(tab.locator(".kg-explorer__panel .kg-label")).to_have_text(["supersedes", "amended by"])
    legend = tab.locator(".kg-legend > *")
    expect(legend).to_have_text(["accepted", "superseded", "amends", "supersedes"])
    assert tab.evaluate("window.chosen") == "adr/ADR-003-choice.md"
    tab.get_by_label("Also their neighbours").check()
    expect(captions).to_have_count(5)
    tab.locator(".kg-legend").get_by_label("amends").click()
    expect(captions).to_have_count(3)
    box = captions.filter(has_text="002").bounding_box()
    tab.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    expect(tab.locator(".kg-explorer__panel h2")).to_contain_text("ADR-002")
    tab.go_back()
    expect(tab.locator(".kg-explorer__panel h2")).to_contain_text("ADR-003")


def test_the_graph_follows_a_filter_and_back_keeps_its_zoom(tab, url):
    tab.goto(url + "graph/?status=parked&kind=lesson")
    captions = tab.locator(".kg-explorer__captions div")
    expect(tab.get_by_text("Nothing matches")).to_be_visible()
    tab.get_by_label("Remove Kind: Lesson").click()
    tick(tab, "Status", "Retired")
    expect(captions).to_have_count(3)
    frame = "new Promise(requestAnimationFrame)"
    fitted = captions.first.get_attribute("style")
    tab.get_by_label("Zoom out").click()
    tab.evaluate(frame)
    zoomed = captions.first.get_attribute("style")
    assert zoomed != fitted
    tab.goto(url + "404.html")
    tab.go_back()
    expect(captions.first).to_have_attribute("style", zoomed)


def test_a_decision_on_a_dark_phone(tab, url):
    tab.set_viewport_size({"width": 320, "height": 640})
    tab.emulate_media(color_scheme="dark")
    tab.goto(url + "adr/ADR-003-choice/")
    lineage = tab.locator(".kg-lineage")
    expect(lineage.locator(".kg-code")).to_have_text(["ADR-001", "ADR-002", "ADR-003", "ADR-004"])
    expect(lineage.locator("path")).to_have_count(3)
    expect(lineage.locator("li").last).to_contain_text("amends ADR-003")

    tab.locator(".kg-toc summary").click()
    tab.locator(".kg-toc").get_by_text("Context").click()
    expect(tab.get_by_alt_text("Dark")).to_have_css("background-color", "rgb(255, 255, 255)")
    expect(tab.get_by_alt_text("Light")).to_have_css("background-color", "rgb(21, 23, 28)")
    assert tab.evaluate("document.documentElement.scrollWidth") == 320
    opener, picture = tab.get_by_label("Enlarge Dark"), tab.locator("dialog img")
    opener.press("Enter")
    assert picture.bounding_box()["width"] == 1200
    tab.get_by_label("Zoom in").click()
    assert picture.bounding_box()["width"] == 1800
    tab.keyboard.press("Escape")
    expect(opener).to_be_focused()
    expect(opener.locator("img")).to_be_visible()


def test_each_copy_button_has_its_own_code_and_is_no_landmark(tab, url):
    tab.goto(url + "adr/ADR-004-choice/")
    buttons = tab.locator("nav[role=none] [data-clipboard-target]")
    expect(buttons).to_have_count(2)
    expect(tab.locator(buttons.last.get_attribute("data-clipboard-target"))).to_have_text("two")


@pytest.mark.parametrize("width", [320, 1200])
def test_the_menu_opens_at_its_top_by_keyboard(tab, url, width):
    tab.set_viewport_size({"width": width, "height": 500})
    tab.goto(url + "adr/ADR-220-choice/")
    for key in ("Tab", "Tab", "Enter"):
        tab.keyboard.press(key)
    home = tab.locator(".kg-menu a").first
    expect(home).to_be_focused()
    expect(home).to_be_in_viewport(ratio=0.9)
    tab.keyboard.press("Escape")
    expect(tab.locator(".kg-menu-button")).to_be_focused()
    expect(home).to_be_hidden()
