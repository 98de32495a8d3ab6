"""What the Action installs, and the runners that it starts on. `make act` runs the install."""

import re
import sys
import tomllib
from importlib import metadata

import grimp
import pytest

from kmgen.github.requirements import FOR_NOTES, for_extras, for_task
from tests.github.runner import ROOT, adr
from tests.project import Project

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
EXTRAS = PROJECT["optional-dependencies"]


def names(requirements):
    return {re.split(r"[^\w.-]", each)[0].lower().replace("_", "-") for each in requirements}


def test_each_task_installs_all_that_it_can_import():
    """Imports inside functions count, and so do the modules that are loaded by name."""
    graph = grimp.build_graph(
        "kmgen", include_external_packages=True, exclude_type_checking_imports=True, cache_dir=None
    )
    graph.remove_module("kmgen.search.semantic")  # No task searches by meaning.
    graph.remove_module("kmgen.search.model")
    owners = metadata.packages_distributions()
    by_name = graph.find_descendants("kmgen.checks.rules")
    by_name |= graph.find_descendants("kmgen.notes.formats")

    def imported(*starts):
        found, todo = set(), {*starts, *by_name}
        while todo:
            found.add(module := todo.pop())
            todo |= graph.find_modules_directly_imported_by(module) - found
            todo |= {module.rpartition(".")[0]} - found - {""}
        outside = {each.partition(".")[0] for each in found} - {"kmgen", *sys.stdlib_module_names}
        return names(owners[each][0] for each in outside) - names(for_extras(EXTRAS))

    assert imported("kmgen.github.build", "kmgen.cli.commands.site") <= names(for_task("build"))
    graph.remove_module("kmgen.github.build")
    assert imported("kmgen.github.__main__", "kmgen.github.extras") == set(FOR_NOTES)
    assert names(for_task("check")) == names(for_task("sync")) == set(FOR_NOTES)
    assert "mcp" in names(PROJECT["dependencies"]) - names(for_task("build"))


def test_the_list_is_printed_before_any_dependency_is_installed(folder):
    script = "import sys, kmgen.github.requirements; print(*sys.modules)"
    loaded = folder.run(sys.executable, "-S", "-c", script, env={"PYTHONPATH": str(ROOT)}).out
    assert "kmgen.github.requirements" in loaded.split()


def test_extras_that_only_a_source_needs_are_listed(repo, tmp_path):
    upstream = Project(tmp_path / "architecture")
    upstream.git("init", "-q", "--template=")
    rule = "governs: [src/**]\nrepos: ['*']\nenforce: [{no_import: shop.infra}]\n"
    upstream.write("docs/adr/0001-layers.md", adr("Layers", rule))
    upstream.write("docs/adr/0002-queue.rst", "Queue\n=====\n")
    upstream.commit()
    repo.write("knowledge/a.md", "# A\n")
    repo.write("kmgen.toml", f"[sources.platform]\nurl = '{upstream.root}'\ndir = 'docs/adr'\n")
    repo.commit()
    without_extra = "import sys, runpy; sys.modules['docutils'] = None; "
    without_extra += "runpy.run_module('kmgen.github.extras', run_name='__main__')"
    listed = repo.run(sys.executable, "-c", without_extra).out.splitlines()
    assert names(listed) == names(EXTRAS["formats"] + EXTRAS["structure"])
    assert not any("extra" in each for each in listed)


def test_a_checkout_that_another_user_owns_is_checked_and_no_config_changes(hosted, home):
    event = hosted.pull_request({"src/queue/worker.py": "time.sleep(1)\n"})
    other, before = {"GIT_TEST_ASSUME_DIFFERENT_OWNER": "1"}, (home / ".gitconfig").read_bytes()
    # The fake server is reached under another name, which only the user's own config knows.
    hosted.workspace.git("remote", "set-url", "origin", "alias:app")
    before += f'[url "{hosted.server.url}/team/"]\ninsteadOf = alias:\n'.encode()
    (home / ".gitconfig").write_bytes(before)
    if hosted.workspace.run("git", "status", env=other, code=None).code == 0:
        pytest.skip("this git does not check who owns a repository")
    outcome = hosted.run("pull_request", event, env=other, code=1)
    assert "Use the scheduler" in outcome.messages("error")[0] and hosted.server.comments
    assert "dubious ownership" in hosted.workspace.run("git", "status", env=other, code=128).err
    assert (home / ".gitconfig").read_bytes() == before
