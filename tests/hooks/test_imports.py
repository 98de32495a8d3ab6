import shutil

from tests.hooks.notes import commit, stage


def test_a_commit_of_code_after_one_of_notes_loads_no_note(hooked):
    stage(hooked)
    commit(hooked)
    stage(hooked, "src/app.py", "pass\n")
    log = hooked.run("kmgen", "hook", "pre-commit", env={"PYTHONPROFILEIMPORTTIME": "1"}).err
    imported = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "kmgen.codelinks.enforcement.rules" in imported
    assert "kmgen.codelinks.enforcement.findings" not in imported
    assert not imported & {"kmgen.graph.graph", "kmgen.notes.markdown", "yaml", "git", "click"}


def test_install_reads_the_notes_so_that_the_first_commit_need_not(hooked):
    stage(hooked)
    commit(hooked)
    shutil.rmtree(hooked.root / ".git" / "kmgen")
    hooked.run("kmgen", "install")
    stage(hooked, "src/app.py", "pass\n")
    log = hooked.run("kmgen", "hook", "pre-commit", env={"PYTHONPROFILEIMPORTTIME": "1"}).err
    assert "kmgen.hooks.run" in log
    assert "kmgen.notes.markdown" not in log
