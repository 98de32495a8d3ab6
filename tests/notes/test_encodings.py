import pytest

from kmgen.core.errors import UnsafeEditError
from kmgen.core.text import Splice, decode
from kmgen.notes.conversion import to_utf8
from kmgen.notes.front_matter_edit import add_to_list

PATH = "knowledge/decisions/0001-queue.md"
OTHER = "knowledge/decisions/0002-other.md"
TEXTS = {
    "cp1252": ("Größe der Warteschlange", "Wir begrenzen die Größe, weil „später“ zu spät ist."),
    "cp1250": ("Kolejka zadań", "Używamy kolejki, ponieważ żądania są wysyłane zbyt często."),
    "cp1251": ("Очередь задач", "Мы используем очередь, потому что запросы приходят часто."),
    "cp932": ("キューの性能", "リクエストが多すぎるため、キューを使うことに決定しました。"),
    "gbk": ("任务队列", "状态\n\n由于请求过于频繁，我们决定使用消息队列来处理任务。"),
    "cp949": ("작업 대기열", "요청이 너무 자주 들어오기 때문에 대기열을 사용하기로 했습니다."),
}


def record(encoding):
    title, sentence = TEXTS[encoding]
    return f"# {title}\n\nStatus: Accepted\n\n## Decision\n\n{sentence}\n"


def link_to_it(project):
    project.write(OTHER, "# Über\n\nStatus: Accepted\n\nSee [it](0001-queue.md#größe).\n")


@pytest.mark.parametrize("encoding", TEXTS)
def test_a_legacy_note_keeps_its_bytes_until_it_is_converted(folder, encoding):
    folder.write(PATH, record(encoding).encode(encoding))
    link_to_it(folder)
    folder.kmgen("sync")
    folder.kmgen("sync", "--check")
    files = folder.files()
    written, _, block = files.pop(PATH).partition(b"\n<!-- kmgen")
    assert written == record(encoding).encode(encoding)
    assert b"&#220;ber](0002-other.md) &#183; decision" in block
    assert not any("\ufffd" in data.decode() for data in files.values())
    note = folder.notes()[PATH]
    assert (note["title"], note["status"]) == ("Queue", "accepted")
    assert [(f["rule"], f["severity"]) for f in folder.findings()] == [("not-utf8", "warning")]

    named = folder.kmgen("check", "--fix").text.partition(" from ")[2].split()[0]
    assert written.decode(named) == record(encoding)
    assert folder.read(PATH).startswith(record(encoding))
    assert "Über](0002-other.md) · decision" in folder.read(PATH)
    assert TEXTS[encoding][0] in folder.read(OTHER)


@pytest.mark.parametrize("generated_as", ["cp1252", "utf-8"])
@pytest.mark.parametrize("encoding", TEXTS)
def test_stamps_and_backlinks_of_the_first_release_are_converted(encoding, generated_as):
    stamp = '---\ncreated: 2021-01-15\nauthor: Zoë\ngit:\n  commit: "0123abcd"\n---\n\n'
    block = (
        "\n<!-- kmgen:backlinks -->\n\n## Linked notes\n\n"
        "- [Über](b.md) · decision\n\n<!-- /kmgen:backlinks -->\n"
    )
    body = record(encoding)
    data = stamp.encode(generated_as) + body.encode(encoding) + block.encode(generated_as)
    assert to_utf8(data, {"Zoë"}).data.decode() == stamp + body + block


@pytest.mark.parametrize("separator", [b"\xb7", b"&#183;"])
def test_a_stale_backlink_is_removed_from_a_legacy_note(folder, separator):
    block = b"\n<!-- kmgen:backlinks -->\n\n## Linked notes\n\n- [B](b.md) %s decision\n\n"
    written = record("cp1251").encode("cp1251")
    folder.write(PATH, written + block % separator + b"<!-- /kmgen:backlinks -->\n")
    folder.kmgen("sync")
    assert folder.files()[PATH] == written


def test_only_the_stray_bytes_of_a_utf_8_note_are_converted():
    data = "# Größe 用語\r\n\r\nÜber the caf".encode() + b"\xe9 we don\x92t talk.\r\n"
    assert to_utf8(data).data.decode() == "# Größe 用語\r\n\r\nÜber the café we don’t talk.\r\n"


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-32", "utf-32-be"])
def test_wide_encodings_are_named_and_converted(folder, encoding):
    folder.write(PATH, record("cp1252").encode(encoding))
    [finding] = folder.findings(rule="unreadable-file")
    assert "UTF-32, or UTF-16 without a BOM" in finding["message"]
    assert encoding[:6] in folder.kmgen("check", "--fix").text.lower()
    assert folder.read(PATH) == record("cp1252")


@pytest.mark.parametrize("data", [b"\0BINARY\0" + bytes(range(256)), b"\xff\xfea\0b"])
def test_a_binary_or_truncated_file_is_not_converted(folder, data):
    folder.write(PATH, data)
    assert "could not be detected" in folder.kmgen("check", "--fix", code=1).text
    assert folder.files()[PATH] == data


def test_a_disabled_rule_converts_nothing(folder):
    folder.write("kmgen.toml", '[rules]\nnot-utf8 = "off"\n')
    folder.write(PATH, record("cp1251").encode("cp1251"))
    before = folder.files()
    folder.kmgen("check", "--fix")
    assert folder.files() == before


def test_undecoded_text_raises_no_error_but_is_scanned(folder):
    text = '---\ntitle: "性能"\n---\n\n[a](表.md)\n\nann@acme-corp.io\n'
    folder.write(PATH, text.encode("cp932"))
    findings = folder.findings()
    assert {each["severity"] for each in findings} == {"warning"}
    assert {"not-utf8", "personal-data"} <= {each["rule"] for each in findings}


def test_renumbering_keeps_the_bytes_of_a_title(folder):
    text = "# ADR-0001: 状态和队列\n\nStatus: Accepted\n"
    folder.write(PATH, text.encode("gbk"))
    folder.kmgen("renumber", "1", "7")
    assert folder.files()[PATH.replace("1", "7")] == text.replace("1", "7").encode("gbk")


def test_an_edit_that_would_lose_undecoded_bytes_is_refused():
    with pytest.raises(UnsafeEditError, match="check --fix"):
        add_to_list(b"---\ntags: caf\xe9\n---\n", "tags", ["b"])
    with pytest.raises(UnsafeEditError, match="check --fix"):
        decode(b"caf\xe9").splice([Splice(0, 0, "caf\ufffd")])


def test_undecoded_text_is_not_copied_to_other_files(folder):
    folder.write("knowledge/rules.md", "# Rules\n\n- Ask first.\n- Größe zählt.\n".encode("cp1252"))
    folder.write(PATH, "# Queue\n\nStatus: Non accepté\n\nTags: café\n".encode("cp1252"))
    folder.write("knowledge/MEMORY.md", "<!-- kmgen:memory -->\n<!-- /kmgen:memory -->\n")
    folder.kmgen("sync")
    memory = folder.read("knowledge/MEMORY.md")
    assert "Ask first." in memory and "\ufffd" not in memory
    note = folder.notes()[PATH]
    assert (note["status"], note["tags"]) == (None, [])
    assert "not valid UTF-8" in folder.kmgen("memory", "pull", "knowledge/rules.md", code=2).err
