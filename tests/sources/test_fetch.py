import os

import pytest

from kmgen.core.config_file import parse_config
from kmgen.core.errors import KmgenError
from tests.project import Project
from tests.sources.conftest import PASSWORD, record, use


def cached(repo):
    return b"".join(f.read_bytes() for f in (repo.root / ".git/kmgen/sources/blobs").iterdir())


def theirs(repo):
    return [path for path in repo.notes("--all") if ":" in path]


@pytest.mark.parametrize(("partial", "protocol"), [("true", 2), ("false", 2), ("true", 0)])
def test_only_notes_are_fetched_and_only_once(service, upstream, server, partial, protocol):
    upstream.git("config", "uploadpack.allowFilter", partial)
    service.git("config", "--global", "protocol.version", str(protocol))
    use(service, f"{server.url}/acme/architecture")
    assert "[1/1] platform: fetched" in service.kmgen("fetch").err
    assert upstream.git("rev-parse", "HEAD") in service.read("kmgen.lock")
    assert b"marsupial" in cached(service) and b"PNG flow" in cached(service)
    assert b"unrelated code" not in cached(service)
    requests = server.requests
    assert "already cached" in service.kmgen("fetch").err
    assert server.requests == requests

    # A new clone gets the pinned commit, though the branch has moved on.
    upstream.write("ADR/0005-later.md", record("Later"))
    upstream.commit()
    os.rename(service.root / ".git/kmgen", service.root / ".git/old")
    service.kmgen("fetch")
    assert [path[13:17] for path in theirs(service)] == ["0001", "0002", "0003"]


def test_an_update_says_what_changed_and_worktrees_share_it(service, upstream, tmp_path):
    service.kmgen("fetch")
    upstream.write("ADR/0005-later.md", record("Later"))
    upstream.write("ADR/0003-rust.md", record("Use Rust", "deprecated"))
    upstream.git("mv", "ADR/0001-poll.md", "ADR/0001-polling.md")
    upstream.git("rm", "-q", "ADR/0002-quokka-queue.md")
    upstream.commit()
    lines = service.kmgen("fetch", "--update").out.splitlines()[1:5]
    assert [line.split()[:2] for line in lines] == [
        ["changed", "platform:ADR-0001:"],
        ["retired", "platform:ADR-0003:"],
        ["added", "platform:ADR-0005:"],
        ["removed", "platform:ADR-0002:"],
    ]
    service.commit()
    service.git("worktree", "add", "-q", str(tmp_path / "second"))
    assert theirs(Project(tmp_path / "second")) == theirs(service)


def test_failures_spoil_nothing_and_stop_no_other_source(service, upstream, server):
    private = f"{server.url}/private/acme/architecture"
    others = f'[sources.gone]\nurl = "{server.url}/none"\n[sources.open]\nurl = "{upstream.root}"\n'
    use(service, private.replace("//", "//me:wrong-word@"), others)
    result = service.kmgen("fetch", code=2)
    assert "Authentication failed" in result.err and "not found" in result.err
    assert "2 of 3 sources failed: gone, platform" in result.err
    assert "wrong-word" not in result.text
    assert [line.split()[0] for line in service.read("kmgen.lock").splitlines()[2:]] == ["open"]

    use(service, private.replace("//", f"//me:{PASSWORD}@"))
    service.kmgen("fetch")
    lock = service.read("kmgen.lock")
    assert PASSWORD not in lock and "open " not in lock

    # The pinned commit vanishes, and a killed fetch has left its scratch files.
    use(service, private)
    helper = f"!f() {{ echo username=me; echo password={PASSWORD}; }}; f"
    service.git("config", "credential.helper", helper)
    upstream.git("commit", "-q", "--amend", "-m", "Rewritten")
    upstream.git("reflog", "expire", "--expire=now", "--all")
    upstream.git("gc", "-q", "--prune=now")
    next((service.root / ".git/kmgen/sources/blobs").iterdir()).parent.rename(service.root / "x")
    service.write(".git/kmgen/sources/scratch/left/HEAD", "")
    assert "no longer has commit" in service.kmgen("fetch", code=2).err
    assert service.read("kmgen.lock") == lock
    service.kmgen("fetch", "--update")
    assert len(theirs(service)) == 3
    assert not os.listdir(service.root / ".git/kmgen/sources/scratch")


def test_pins_that_moved_on_two_branches_merge(service, upstream):
    use(service, upstream.root, f'[sources.second]\nurl = "{upstream.root}"\n')
    service.kmgen("fetch")
    service.commit()
    old, lock = upstream.git("rev-parse", "HEAD"), service.read("kmgen.lock")
    for branch, name in (("one", "platform"), ("two", "second")):
        service.git("switch", "-qc", branch, "main")
        service.write("kmgen.lock", lock.replace(f"{name} {old}", f"{name} {'1' * 40}"))
        service.commit()
    service.git("merge", "-q", "--no-edit", "one")
    assert service.read("kmgen.lock").count("1" * 40) == 2


def test_a_source_is_read_by_its_own_config_and_nothing_in_it_runs(service, tmp_path):
    other = Project(tmp_path / "other")
    other.git("init", "-q", "--template=", "--object-format=sha256")
    own = 'dir = "*/log"\n[statuses]\nShipped = "accepted"\n[sources.far]\nurl = "/nowhere"\n'
    other.write("kmgen.toml", own)
    other.write("api/log/ADR-001-a.md", record("A", "Shipped", body="See [[ADR-002-ours]]."))
    other.write("api/log/inbox/ADR-003-private.md", record("Private"))
    other.write(".gitattributes", "*.md filter=run\n")
    (other.root / "api/log/ADR-002-link.md").symlink_to(service.root / "kmgen.toml")
    other.commit()
    other.git("tag", "-am", "First", "v1")
    service.git("config", "--global", "filter.run.smudge", f"touch {tmp_path}/ran")
    use(service, other.root, 'rev = "v1"\n')
    service.kmgen("fetch")
    [note] = [note for path, note in service.notes("--all").items() if ":" in path]
    assert (note["path"], note["status"]) == ("platform:api/log/ADR-001-a.md", "accepted")
    assert note["links"] == []
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    "setting",
    [
        'url = "ext::sh -c true"',
        'url = "--upload-pack=true"',
        'url = "helper://server/a"',
        'url = "ssh://-oProxyCommand=true/a"',
        'rev = "main"',
        'url = "../a"\nrev = "--all"',
        'url = "../a"\nrev = "main:refs/heads/main"',
    ],
)
def test_an_option_or_a_remote_helper_is_refused(setting):
    with pytest.raises(KmgenError, match=r"\[sources.platform\]: set `(url|rev)`"):
        parse_config(f"[sources.platform]\n{setting}\n".encode())


@pytest.mark.parametrize("key", ["protocol.allow", "protocol.file.allow"])
def test_a_protocol_that_the_user_forbids_is_not_used(service, key):
    service.git("config", "--global", key, "never")
    assert "transport 'file' not allowed" in service.kmgen("fetch", code=2).err


def test_a_server_that_gives_out_no_single_blob(service, upstream):
    upstream.git("config", "uploadpack.allowFilter", "true")
    service.git("config", "--global", "protocol.version", "0")
    # Only a tag has the commit.
    upstream.git("switch", "-q", "--detach")
    upstream.write("ADR/0005-later.md", record("Later"))
    upstream.commit()
    upstream.git("tag", "v1")
    upstream.git("switch", "-q", "main")
    use(service, upstream.root.as_posix(), 'rev = "v1"\n')
    service.kmgen("fetch")
    assert b"# Later" in cached(service)
