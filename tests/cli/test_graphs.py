import pytest


@pytest.mark.parametrize(
    ("interactive", "answer", "options", "code"),
    [(False, "", [], 2), (False, "", ["--yes"], 0), (True, "n\n", [], 130), (True, "y\n", [], 0)],
)
def test_registering_a_parent_folder_needs_confirmation(
    folder, monkeypatch, interactive, answer, options, code
):
    folder.write("outer/inner/a.md", "# A\n")
    folder.kmgen("graphs", "add", "inner", "outer/inner")
    monkeypatch.setattr("kmgen.cli.commands.graphs.is_interactive", lambda: interactive)
    folder.kmgen("graphs", "add", "outer", "outer", *options, stdin=answer, code=code)
    names = {each["name"] for each in folder.kmgen("graphs", "list", "--json").json["graphs"]}
    assert names == ({"inner"} if code else {"inner", "outer"})
