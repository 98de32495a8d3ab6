def test_a_link_into_a_submodule_that_is_not_checked_out_passes(repo):
    repo.write("knowledge/a.md", "# A\n\n[in](../lib/src/a.c) [gone](../src/gone.c)\n")
    (repo.root / "lib").mkdir()
    repo.git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},lib")
    [found] = repo.findings(rule="broken-link")
    assert "gone.c" in found["message"]
