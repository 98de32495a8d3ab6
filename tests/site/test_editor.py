"""`kmgen serve --edit` as a real process, used from Chromium."""

import contextlib
import re
from urllib.parse import urlsplit

from playwright.sync_api import expect

from tests.site.test_serve import running

OLD = "knowledge/decisions/ADR-001-poll-the-table.md"
NEW = "knowledge/decisions/ADR-002-use-a-queue.md"
TEXT = "---\nstatus: Accepted\n---\n# ADR-001: Poll the table\n\n## Decision\n\nEach minute.\n"
PASTE_IMAGE = """async (target) => {
  const canvas = document.createElement("canvas"), clipboardData = new DataTransfer();
  clipboardData.items.add(new File([await new Promise((done) => canvas.toBlob(done))], "a.png"));
  target.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
}"""
expect.set_options(timeout=20_000)


@contextlib.contextmanager
def editing(repo, port=0):
    with running(repo, "kmgen", "serve", "--edit", "--port", str(port)) as until:
        yield until(r"http://127\.0\.0\.1:\d+/#token=\S+")


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def append(page, text):
    page.get_by_label("Markdown of the note").press("ControlOrMeta+End")
    page.keyboard.insert_text(text)


def test_a_decision_is_written_linked_and_accepted_and_its_commit_passes(repo, tab):
    repo.write(OLD, TEXT)
    repo.write("src/queue.py", "")
    repo.kmgen("init")
    repo.commit()
    preview, toast = tab.get_by_role("region", name="Preview"), tab.locator(".kg-toast")
    with editing(repo) as url:
        tab.goto(url)
        press(tab, "New note")
        tab.get_by_label("Title").fill("Use a queue")
        press(tab, "Create")
        expect(toast).to_contain_text(NEW)
        append(tab, "\n[Gone](gone.md)")
        expect(tab.locator("[data-part=findings]")).to_contain_text("gone.md not found")
        tab.keyboard.press("Shift+Home")
        tab.keyboard.type("Faster than [poll")
        expect(tab.get_by_role("option", name="Poll the table")).to_be_in_viewport()
        tab.get_by_role("option", name="Poll the table").click()
        tab.get_by_label("Markdown of the note").evaluate(PASTE_IMAGE)
        expect(preview.get_by_role("img")).to_have_js_property("naturalWidth", 300)
        expect(preview.get_by_role("link", name="Poll the table")).to_be_visible()
        for label, value in (("Tags", "jobs"), ("Governs", "src/**")):
            tab.get_by_label(label).fill(value)
            tab.keyboard.press("Enter")
            expect(tab.get_by_label(f"Remove {value}")).to_be_visible()
        press(tab, "Accept")
        expect(toast).to_contain_text("Marked as accepted")

        tab.goto(url.partition("#")[0] + f"graph/?note={NEW}")
        expect(tab.locator(".kg-explorer__panel")).to_contain_text("accepted")
        press(tab, "Add link…")
        tab.get_by_label("Link to").select_option(OLD)
        tab.get_by_label("Type of link").fill("amends")
        press(tab, "Add link")
        expect(tab.locator(".kg-explorer__panel")).to_contain_text("amends")
        tab.goto("about:blank")
    assert repo.git("rev-list", "--count", "HEAD") == "1"
    repo.commit()
    assert repo.git("status", "--short") == ""
    assert repo.findings() == []
    note = repo.graph().notes[NEW]
    assert (note.status, list(note.tags), list(note.governs)) == ("accepted", ["jobs"], ["src/**"])
    assert "amends" in {link.relation for link in note.links}
    assert "Faster than [ADR-001: Poll the table](ADR-001-poll-the-table.md)" in repo.read(NEW)


def test_unsaved_text_outlasts_a_reload_a_stopped_server_and_a_change_on_disk(repo, browser):
    repo.write(OLD, TEXT)
    # Not `tab`, since requests are meant to fail here.
    with browser.new_page(viewport={"width": 320, "height": 700}) as page:
        text, state = page.get_by_label("Markdown of the note"), page.locator("[data-part=state]")
        with editing(repo) as url:
            page.goto(url.replace("#", f".kmgen-editor/?note={OLD}#"))
            append(page, "Mine.")
            page.reload()
            expect(text).to_contain_text("Mine.")
            press(page, "Discard changes")
            expect(state).to_have_text("Saved")
            page.keyboard.press("ControlOrMeta+z")
        append(page, " Offline.")
        expect(page.get_by_role("alert")).to_contain_text("not answering")
        expect(page.locator("[data-part=count]")).to_have_text("Not checked")
        page.goto("about:blank")
        repo.write(OLD, theirs := TEXT.replace("Poll the table\n", "Poll the table\n\nTheirs.\n"))
        with editing(repo, urlsplit(url).port) as url:
            page.goto(url.replace("#", "decisions/ADR-001-poll-the-table/#"))
            page.get_by_role("link", name=re.compile("Edit.*unsaved")).click()
            expect(state).to_contain_text("Unsaved")
            assert page.evaluate("document.documentElement.scrollWidth") <= 320
            press(page, "Save")
            expect(page.get_by_label("The version on disk")).to_contain_text("Theirs.")
            expect(page.get_by_label("Your version")).to_contain_text("Mine. Offline.")
            assert repo.read(OLD) == theirs
            page.get_by_label("Copy this change to your text").first.click()
            press(page, "Continue with my version")
            press(page, "Save")
            expect(state).to_have_text("Saved")
    assert repo.read(OLD) == theirs + "Mine. Offline."


def test_codemirror_keeps_its_keys_on_a_mac_and_offers_no_dead_button(repo, tab):
    repo.write(OLD, TEXT)
    tab.add_init_script("Object.defineProperty(navigator, 'platform', { value: 'MacIntel' })")
    text = tab.get_by_label("Markdown of the note")
    with editing(repo) as url:
        tab.goto(url.replace("#", f".kmgen-editor/?note={OLD}#"))
        text.get_by_text("Each minute.").click()
        for key in ("Control+a", "Control+k"):
            tab.keyboard.press(key)
        expect(text).not_to_contain_text("Each minute.")
        expect(text).to_be_focused()
        tab.keyboard.press("Meta+f")
        expect(tab.get_by_role("button", name="replace all")).to_be_visible()
        expect(tab.get_by_role("button", name="all", exact=True)).to_be_hidden()
        tab.keyboard.press("Meta+k")
        expect(tab.locator(".md-header .kg-search > input")).to_be_focused()
        tab.goto("about:blank")
