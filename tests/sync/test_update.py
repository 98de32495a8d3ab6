import pytest

NOTE, README = "knowledge/a.md", "knowledge/README.md"


@pytest.mark.parametrize(
    ("path", "old", "new", "expected"),
    [
        (NOTE, "Alpha", "Beta", "[Beta]"),
        (NOTE, "[one]", "[two]", "`two`"),
        (README, "[Alpha]", "[Wrong]", "[Alpha]"),
    ],
)
def test_an_index_cached_as_current_is_rebuilt_after_a_change(folder, path, old, new, expected):
    folder.write(NOTE, "---\ntags: [one]\n---\n# Alpha\n")
    folder.kmgen("sync")
    folder.kmgen("sync", "--check")
    folder.write(path, folder.read(path).replace(old, new))
    folder.kmgen("sync", "--check", code=1)
    folder.kmgen("sync")
    assert expected in folder.read(README)


def test_a_link_by_title_follows_a_planned_change_of_title(folder):
    folder.write(NOTE, "# Alpha\n")
    graph = folder.graph()
    assert graph.resolver.titled("Alpha").path == NOTE
    after = graph.after({NOTE: b"# Beta\n"})
    assert (after.resolver.titled("Alpha"), after.resolver.titled("Beta").path) == (None, NOTE)
