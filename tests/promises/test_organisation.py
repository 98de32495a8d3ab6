"""What came with release 0.2: collections, a team's own words, `enforce`, sources and `mine`."""

from pathlib import Path

import pytest

from tests.project import Project
from tests.promises.recording import answers, split
from tests.promises.stored import RELEASES
from tests.promises.surface import json_keys

pytestmark = pytest.mark.parametrize(
    "release_folder", RELEASES[1:], ids=lambda release: release.name, indirect=True
)

VIOLATIONS = {
    "services/billing/domain/tax.py": "import shop.infra.db\nprint(1)\ntime.sleep(1)\n",
    "services/billing/cases/refund.py": "# See platform:ADR-1.\n",
    "services/billing/migrations/0001.sql": "drop table invoice;\n",
}
FIX = (
    "Fix the lost invoice after a restart\n\n"
    "The root cause was that the worker acknowledged a job before it had saved it, because the "
    "client acknowledges on receipt by default. A restart in between lost the invoice."
)


@pytest.fixture
def upstream(release_folder, repo, tmp_path):
    """The repository that `repo` names as a source. Both get their files and a first commit."""
    projects = {"architecture": Project(tmp_path / "architecture"), "project": repo}
    files = split(Path(__file__).with_name("organisation.txt").read_text("utf-8"))
    for name, text in files.items():
        project, _, path = name.partition("/")
        projects[project].write(path, text)
    for project in projects.values():
        project.git("init", "-q", "--template=")
        project.commit()
    return projects["architecture"]


def generated(repo):
    repo.kmgen("fetch")
    repo.kmgen("memory", "init")
    repo.kmgen("setup", "cursor")
    repo.kmgen("sync")
    endings = (".md", ".mdc", ".lock")
    kept = (path for path in repo.files() if path.endswith(endings) and "/skills/" not in path)
    return {path: repo.read(path) for path in kept}


def test_the_lock_and_the_blocks_are_built_the_same(upstream, repo, recorded):
    recorded.same_files("organisation.txt", generated(repo))


def test_a_stored_lock_keeps_its_pin(upstream, repo, recorded):
    stored = recorded.files("organisation.txt", lambda: generated(repo))
    repo.write("kmgen.lock", stored["kmgen.lock"])
    upstream.git("rm", "-q", "ADR/0002-use-the-broker.md")
    upstream.commit()
    repo.kmgen("fetch")
    assert repo.read("kmgen.lock") == stored["kmgen.lock"]
    assert repo.kmgen("show", "platform:ADR-2", "--json").json["title"] == "Use the broker"


def test_commands_print_the_same_values(upstream, repo, recorded):
    generated(repo)
    repo.commit()
    values = answers(repo, ["list --all", "show billing:ADR-1", "recall broker"])
    for path, text in VIOLATIONS.items():
        repo.write(path, text)
    repo.commit()
    values |= answers(repo, ["check --audit"])
    rule = "knowledge/decisions/ADR-001-keep-layers-apart.md"
    repo.write(rule, repo.read(rule).replace("no_import: shop.infra", "no_import: shop.web"))
    repo.write("services/billing/tables.py", 'COLUMNS = ["euros"]\n')
    repo.commit()
    values |= answers(repo, ["check --since HEAD~2", "brief --since HEAD~"])
    recorded.same_values("organisation.yaml", values)


def test_suggestions_have_the_same_keys(upstream, repo, recorded):
    """What is suggested may improve."""
    repo.write("services/billing/worker.py", "save()\nacknowledge()\n")
    repo.commit(FIX)
    now = {key for command in ("govern --all", "mine") for key in json_keys(repo, command)}
    released = recorded.files("suggestions.txt", lambda: {"keys": "\n".join(sorted(now)) + "\n"})
    assert set(released["keys"].splitlines()) - now == set()
