import json
import shutil

import pytest
import yaml

from kmgen.github.workflows import CHECK, PAGES, SYNC
from tests.github.runner import ACTION, BASH, ROOT
from tests.project import Project

COMMIT = "0123456789abcdef0123456789abcdef01234567"
ON_GITHUB = f"https://github.com/acme/kmgen@{COMMIT}"
ELSEWHERE = "https://git.example.com/tools/kmgen.git"


def jobs(repo, path=CHECK):
    return yaml.safe_load(repo.read(path))["jobs"]


def steps(repo):
    return jobs(repo)["kmgen"]["steps"]


@pytest.fixture
def installed_from(tmp_path, monkeypatch):
    """Puts an installer's record ahead of this environment's own."""

    def record(url, commit=None):
        site = Project(tmp_path / "site-packages")
        site.write("kmgen-1.dist-info/METADATA", "Name: kmgen\nVersion: 1\n")
        about = {"vcs_info": {"vcs": "git", "commit_id": commit}} if commit else {"dir_info": {}}
        if url:
            site.write("kmgen-1.dist-info/direct_url.json", json.dumps({"url": url, **about}))
        monkeypatch.syspath_prepend(site.root)

    return record


@pytest.fixture
def clone(tmp_path):
    """A clone of kmgen, whose one commit is pushed."""
    clone = Project(tmp_path / "my tools")
    clone.git("init", "-q", "--template=")
    clone.write("kmgen/github/__init__.py", "")
    clone.commit()
    clone.git("remote", "add", "origin", "https://me:hunter2@github.com/acme/kmgen.git")
    clone.git("update-ref", "refs/remotes/origin/main", "HEAD")
    return clone


@pytest.mark.parametrize(
    "spec",
    [
        "https://github.com/acme/kmgen@{}",
        "git+https://github.com/acme/kmgen.git@{}#egg=kmgen",
        "kmgen @ git+https://me:p@ss@GitHub.com/acme/kmgen/@{}",
        "git+ssh://git@github.com/acme/kmgen.git@{}",
        "git@github.com:acme/kmgen.git@{}",
        "git@github.com-work:acme/kmgen.git@{}",
        "ssh://git@ssh.github.com:443/acme/kmgen.git@{}",
    ],
)
def test_a_source_on_github_is_used_directly(repo, spec):
    repo.kmgen("init", "--source", spec.format(COMMIT))
    assert steps(repo)[-1] == {"uses": f"acme/kmgen@{COMMIT}"}
    assert not (repo.root / PAGES).exists()


@pytest.mark.parametrize("ref", ["@{commit}", "@{commit:.8}", "@release/1", ""])
def test_a_source_elsewhere_is_cloned_by_a_step_that_works(repo, clone, ref):
    commit = clone.git("rev-parse", "HEAD")
    clone.git("branch", "release/1")
    if ref:
        clone.git("commit", "--allow-empty", "-m", "Later")
    spec = ELSEWHERE.replace("//", "//me:hunter2@") + ref.format(commit=commit)
    output = repo.kmgen("init", "--source", spec).text
    assert "hunter2" not in output + repo.read(CHECK)
    get, use = steps(repo)[-2:]
    assert get["env"]["SOURCE"] == ELSEWHERE

    before = repo.git("status", "--porcelain")
    repo.run(*BASH, get["run"], env=get["env"] | {"SOURCE": str(clone.root)})
    assert repo.git("-C", use["uses"], "rev-parse", "HEAD") == commit
    assert repo.git("status", "--porcelain") == before


@pytest.mark.parametrize(
    "spec",
    [
        "kmgen",
        "",
        "https://github.com",
        "https://example.com/kmgen-1-py3-none-any.whl",
        "https://example.com/a@${{ secrets.KEY }}",
        "https://example.com/a@v1\nrun: id",
        "https://example.com/a@--help",
    ],
)
def test_a_source_that_is_not_a_git_url_is_refused(repo, spec):
    assert "https://HOST/OWNER/REPO@COMMIT" in repo.kmgen("init", "--source", spec, code=2).err
    assert repo.files() == {}


def test_by_default_it_is_the_url_and_commit_that_were_installed(repo, installed_from):
    installed_from("https://token@github.com/acme/kmgen.git", COMMIT)
    repo.kmgen("init")
    assert steps(repo)[-1] == {"uses": f"acme/kmgen@{COMMIT}"}


@pytest.mark.parametrize("how", ["folder", "git+file", "wheel", "clone of the clone"])
def test_a_local_install_uses_the_remote_of_its_clone(repo, installed_from, clone, how):
    commit, path = clone.git("rev-parse", "HEAD"), clone.root
    if how == "git+file":
        clone.git("commit", "--allow-empty", "-m", "Later")
    elif how == "wheel":
        path /= clone.write("dist/kmgen-1-py3-none-any.whl", "")
    elif how == "clone of the clone":
        path = path.with_name("second")
        clone.git("clone", "-q", ".", str(path))
    installed_from(path.as_uri(), commit if how == "git+file" else None)
    assert "hunter2" not in repo.kmgen("init").text
    assert steps(repo)[-1] == {"uses": f"acme/kmgen@{commit}"}


@pytest.mark.parametrize(
    ("url", "why"),
    [
        (None, "no record"),
        ("file:///no/such/folder", "this machine only"),
        ("ssh://git@git.example.com/kmgen", "over SSH"),
        ("http://localhost:3000/me/kmgen", "private network"),
        ("https://192.168.1.4/me/kmgen", "private network"),
        ("unpushed", "has not been pushed"),
    ],
)
def test_an_unreachable_source_prints_a_command_and_writes_no_workflow(
    repo, installed_from, clone, url, why
):
    if url == "unpushed":
        clone.git("commit", "--allow-empty", "-m", "Mine")
        installed_from(clone.root.as_uri())
    else:
        installed_from(url, COMMIT)
    output = repo.kmgen("init", "--publish").out
    assert why in output
    assert not (repo.root / ".github").exists() and (repo.root / "kmgen.toml").exists()

    [command] = [line.split() for line in output.splitlines() if "--source" in line]
    repo.kmgen(*command[1:-1], ON_GITHUB)
    assert (repo.root / CHECK).exists() and (repo.root / PAGES).exists()


def test_publishing_warns_and_gives_each_job_minimal_permissions(repo):
    repo.git("symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/c++")
    output = repo.kmgen("init", "--publish", "--source", ON_GITHUB).out
    assert "private repository is public" in output and "replaces" in output
    assert r'branches: ["c\\+\\+"]' in repo.read(PAGES)
    both = jobs(repo) | jobs(repo, PAGES)
    assert {name: job["permissions"] for name, job in both.items()} == {
        "kmgen": {"contents": "read", "pull-requests": "write"},
        "build": {"contents": "read", "pages": "read"},
        "deploy": {"pages": "write", "id-token": "write"},
    }


def test_a_team_that_rebuilds_on_the_default_branch_gets_the_job_for_it(repo):
    repo.write("kmgen.toml", 'rebuild = "default-branch"\n')
    repo.kmgen("init", "--publish", "--source", ON_GITHUB)
    assert jobs(repo, PAGES)["sync"]["steps"][-1]["with"] == {"task": "sync"}


def test_without_publishing_that_job_gets_a_workflow_of_its_own(repo):
    repo.write("kmgen.toml", 'rebuild = "default-branch"\n')
    repo.kmgen("init", "--source", ON_GITHUB)
    assert jobs(repo, SYNC)["sync"]["steps"][-1]["with"] == {"task": "sync"}
    repo.kmgen("init", "--publish", "--source", ON_GITHUB)
    assert "sync" not in jobs(repo, PAGES)


def test_a_workflow_is_never_overwritten(repo):
    repo.write(CHECK, "# mine\n")
    assert f"{CHECK} was kept" in repo.kmgen("init", "--source", ON_GITHUB).out
    assert repo.read(CHECK) == "# mine\n"


def test_this_project_runs_the_workflows_that_it_writes(repo):
    repo.git("add", repo.write("action.yml", ""))
    repo.kmgen("init", "--publish", "--source", ".")
    assert steps(repo)[-1] == {"uses": "./"}
    for path in (CHECK, PAGES):
        assert repo.read(path) == (ROOT / path).read_text("utf-8")


def test_no_script_of_the_action_has_text_pasted_into_it():
    scripts = [step["run"] for step in ACTION["runs"]["steps"] if "run" in step]
    assert scripts and not any("${{" in script for script in scripts)


@pytest.mark.skipif(not shutil.which("actionlint"), reason="actionlint is not on PATH")
@pytest.mark.parametrize("source", [ON_GITHUB, f"{ELSEWHERE}@v1", "."])
def test_actionlint_passes_the_written_workflows_and_this_projects(repo, source):
    if source == ".":
        shutil.copytree(ROOT / ".github", repo.root / ".github")
    repo.git("add", repo.write("action.yml", (ROOT / "action.yml").read_bytes()))
    repo.write("kmgen.toml", 'rebuild = "default-branch"\n')
    repo.kmgen("init", "--publish", "--source", source)
    assert "Found 0 errors" in repo.run("actionlint", "-verbose").err
