"""The API of `kmgen serve --edit`, over HTTP on loopback."""

import base64
import contextlib
import http.client
import json
import os
import threading

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kmgen.authoring.editing import with_text
from kmgen.core.text import decode
from kmgen.site.editing.handler import EditServer
from kmgen.site.serving.preview import Preview
from kmgen.workspace.project import project_workspace
from tests.tokens import github_token

NOTE = "knowledge/decisions/ADR-001-use-a-queue.md"
OTHER = "knowledge/decisions/ADR-002-poll.md"
TEXT = "---\nstatus: Proposed\n---\n# Use a queue\n\nOne broker.\n"
PNG = base64.b64encode(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR").decode()


class Client:
    def __init__(self, server):
        self.server, self.host = server, f"127.0.0.1:{server.server_port}"

    def post(self, action, body, **changed):
        """Send what the page would, but for the `changed` headers. `None` leaves one out."""
        headers = {"Origin": f"http://{self.host}", "Authorization": f"Bearer {self.server.token}"}
        headers = {name: value for name, value in (headers | changed).items() if value}
        with contextlib.closing(http.client.HTTPConnection(self.host)) as connection:
            connection.request("POST", f"/.kmgen-editor/api/{action}", body, headers)
            reply = connection.getresponse()
            return reply.status, json.load(reply)

    def __call__(self, action, expected=200, /, **values):
        code, reply = self.post(action, json.dumps(values))
        assert code == expected, reply
        return reply

    def refusal(self, action, **values):
        return self(action, 422, **values)["error"]


@pytest.fixture
def api(repo, tmp_path):
    repo.write(NOTE, TEXT)
    with EditServer(0) as server:
        workspace = project_workspace(start=str(repo.root))
        server.preview = Preview(workspace, tmp_path / "build", server.url)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield Client(server)
        server.shutdown()


def test_only_this_runs_pages_may_read_or_write(repo, api):
    save = json.dumps({"path": NOTE, "base": TEXT, "text": "# Changed\n"})
    with EditServer(0) as other_run:
        assert other_run.server_address[0] == "127.0.0.1"
    for headers in (
        {"Authorization": None},
        {"Authorization": f"Bearer {other_run.token}"},
        {"Origin": None},
        {"Origin": "null"},
        {"Origin": other_run.url.rstrip("/")},
        {"Host": "site.example", "Origin": "http://site.example"},
    ):
        assert api.post("save", save, **headers)[0] == 403, headers
        assert api.post("open", json.dumps({"path": NOTE}), **headers)[0] == 403, headers
    assert repo.read(NOTE) == TEXT
    assert api.post("save", save)[0] == 200


def test_a_malformed_request_gets_an_answer(repo, api):
    for body in ("", "[]", "{}", '{"path": 1}', '{"path": "a", "more": "b"}'):
        assert api.post("open", body)[0] == 400
    assert api.post("_graph", "{}")[0] == 404
    assert api.post("save", None, **{"Content-Length": "999999999"})[0] == 413
    for odd in ("\0", "a\ud800"):
        api.refusal("save", path=NOTE, base=TEXT, text=odd)
        api.refusal("create", kind="lesson", title=odd, category=odd)
        api.refusal("field", path=NOTE, text=TEXT, field="governs", add=odd)
    assert repo.files() == {NOTE: TEXT.encode()}


def test_nothing_but_a_note_is_read_or_written(repo, api, tmp_path):
    outside = tmp_path / "outside"
    outside.mkdir()
    (outside / "a.md").write_text(TEXT)
    others = [repo.write(each, TEXT) for each in ("README.md", "knowledge/run.sh")]
    (repo.root / "knowledge/link.md").symlink_to(repo.root / "README.md")
    for name in ("out", "lessons-learned", "decisions/images"):
        (repo.root / "knowledge" / name).symlink_to(outside)
    before = repo.files()
    for path in (
        *others,
        *("knowledge/../README.md", "../outside/a.md", str(outside / "a.md"), ".git/config"),
        *("knowledge/link.md", "knowledge/out/a.md", "knowledge/new.md", ""),
    ):
        api.refusal("open", path=path)
        api.refusal("preview", path=path, text="# A\n")
        api.refusal("save", path=path, base=TEXT, text="# A\n")
        api.refusal("image", path=path, data=PNG)
        api.refusal("mark", path=path, status="accepted")
        api.refusal("link", path=NOTE, target=path, relation="superseded-by")
    assert "symlink" in api.refusal("image", path=NOTE, data=PNG)
    assert "symlink" in api.refusal("create", kind="lesson", title="A")
    api.refusal("create", kind="adr", title="A", folder="..")
    assert repo.files() == before
    assert os.listdir(outside) == ["a.md"]


def test_a_title_or_a_category_cannot_leave_the_collection(api):
    assert "category" in api.refusal("create", kind="lesson", title="Out", category="../../src")
    assert api("create", kind="lesson", title="../../Out")["path"].startswith("knowledge/lessons")


def test_a_template_is_offered_for_the_kind_that_it_names_or_else_for_all(repo, api):
    for name in ("adr", "short-decision", "runbook"):
        repo.write(f"knowledge/templates/{name}.md", f"# Title\n\n## From {name}\n")
    kinds = {"postmortem": "lesson", "adr": "adr", "short-decision": "adr", "runbook": ""}
    assert api("notes")["templates"] == kinds
    path = api("create", kind="lesson", title="Restart it", template="runbook")["path"]
    assert "## From runbook" in repo.read(path)


def test_another_format_and_a_source_are_refused_with_the_reason(repo, api, tmp_path):
    rst = repo.write("knowledge/decisions/0002-poll.rst", "Poll\n====\n")
    assert "reStructuredText" in api.refusal("save", path=rst, base="", text="")
    repo.write("kmgen.toml", 'format = 2\n[sources.platform]\nurl = "../platform"\n')
    api.server.preview = Preview(project_workspace(start=str(repo.root)), tmp_path, "")
    assert "read-only" in api.refusal("open", path="platform:/ADR/0001-a.md")


@pytest.mark.parametrize(
    ("data", "encoding"),
    [
        (b"# Caf\xc3\xa9\r\n\r\nold  \r\n", "utf-8"),
        (b"\xef\xbb\xbf# A\n\n\told", "utf-8"),
        (b"# A\r\n\nold\rlast\n", "utf-8"),
        (b"# Caf\xe9\r\n\r\n\xe9 old \xe8\r\n", "latin-1"),
        (b"\xff\xfe" + "# Café\r\n\r\nold".encode("utf-16-le"), "utf-16-le"),
    ],
)
def test_a_save_changes_only_the_bytes_that_were_edited(repo, api, data, encoding):
    file = repo.root / repo.write(NOTE, data)
    text, modified = api("open", path=NOTE)["text"], file.stat().st_mtime_ns
    assert not api("save", path=NOTE, base=text, text=text)["written"]
    assert (file.read_bytes(), file.stat().st_mtime_ns) == (data, modified)
    api("save", path=NOTE, base=text, text=text.replace("old", "new"))
    assert file.read_bytes() == data.replace("old".encode(encoding), "new".encode(encoding))


def test_a_legacy_file_takes_no_character_whose_bytes_are_unknown(repo, api):
    repo.write(NOTE, b"# Caf\xe9\n")
    text = api("open", path=NOTE)["text"]
    assert "check --fix" in api.refusal("save", path=NOTE, base=text, text=text + "\nü\n")


@given(st.lists(st.sampled_from(["a", "é", " ", "\n", "\r\n"])), st.text("aé \n"))
def test_any_text_can_be_saved_over_mixed_line_endings(pieces, text):
    assert decode(with_text("".join(pieces).encode(), text)).content == text


def test_a_file_that_changed_or_went_is_not_overwritten(repo, api):
    repo.write(NOTE, theirs := TEXT + "\nTheirs.\n")
    for mine in (TEXT, TEXT + "\nMine.\n"):
        assert api("save", 409, path=NOTE, base=TEXT, text=mine)["disk"] == theirs
    assert repo.read(NOTE) == theirs
    (repo.root / NOTE).unlink()
    assert "moved" in api.refusal("save", path=NOTE, base=theirs, text=TEXT)
    assert repo.files() == {}


def test_a_new_error_is_shown_and_stops_a_save_but_an_old_one_does_not(repo, api):
    repo.write(NOTE, base := TEXT + "\n[Gone](gone.md)\n")
    text = f"{base}\n{github_token()}\n"
    found = api("preview", path=NOTE, text=text)["findings"]
    assert {(each["rule"], each["line"], each["blocks"]) for each in found} == {
        ("broken-link", 8, False),
        ("secret", 10, True),
    }
    assert "[secret]" in api.refusal("save", path=NOTE, base=base, text=text)
    assert api("save", path=NOTE, base=base, text=base + "\nMore.\n")["written"]


def test_an_image_is_stored_once_in_the_folders_own_place(repo, api):
    repo.write("knowledge/decisions/img/old.png", b"")
    (address,) = {api("image", path=NOTE, data=PNG)["address"] for _ in range(2)}
    assert address.startswith("img/adr-001-use-a-queue-")
    assert repo.files()[f"knowledge/decisions/{address}"] == base64.b64decode(PNG)
    assert "PNG" in api.refusal("image", path=NOTE, data=base64.b64encode(b"<svg/>").decode())
    assert "again" in api.refusal("image", path=NOTE, data="?")


@pytest.mark.parametrize(
    ("before", "change", "after"),
    [
        ("tags:\n  - a  # why\n", {"add": "b"}, "tags:\n  - a  # why\n  - b\n"),
        ("tags: [a, b]\n", {"remove": "a"}, "tags: [b]\n"),
        ("tags: a, b\n", {"add": "c"}, "tags: [a, b, c]\n"),
    ],
)
def test_a_tag_changes_the_text_and_not_the_file(repo, api, before, change, after):
    reply = api("field", path=NOTE, text=f"---\n{before}---\n# A\n", field="tags", **change)
    assert reply["text"] == f"---\n{after}---\n# A\n"
    assert repo.read(NOTE) == TEXT


def test_statuses_and_links_write_only_notes_and_commit_like_the_commands(repo, api, tmp_path):
    repo.write(OTHER, TEXT.replace("Use a queue", "Poll"))
    repo.write(NOTE, TEXT.replace("Proposed", "Proposed\ngoverns: [src/**]"))
    repo.write("src/a.py", "")
    repo.kmgen("init")
    repo.kmgen("setup", "cursor")
    repo.commit()
    api.server.preview = Preview(project_workspace(start=str(repo.root)), tmp_path, "")
    api("mark", path=NOTE, status="accepted")
    api("link", path=OTHER, target=NOTE, relation="superseded-by")
    assert repo.run("git", "status", "--short").out == f" M {NOTE}\n M {OTHER}\n"
    repo.commit()
    edited = repo.files()
    assert ".cursor/" in repo.git("show", "--name-only")
    repo.git("reset", "-q", "--hard", "HEAD~")
    repo.kmgen("mark", NOTE, "accepted")
    repo.kmgen("supersede", OTHER, NOTE)
    repo.commit()
    assert repo.files() == edited


def test_a_built_site_has_nothing_of_the_editor(built):
    site = {path: data for path, data in built.files().items() if path.startswith("site/")}
    marks = (b"kmgen-editor", b"kg-editor", b"cm-editor")
    assert "site/index.html" in site
    assert [path for path, data in site.items() if any(each in data for each in marks)] == []


def test_a_bug_is_not_taken_for_a_stopped_server(api, monkeypatch):
    monkeypatch.setattr("kmgen.authoring.editing.note_text", lambda *_: 1 / 0)
    assert "a bug in kmgen: ZeroDivisionError" in api("open", 500, path=NOTE)["error"]
