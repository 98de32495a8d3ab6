from tests.github.runner import adr
from tests.project import Project


def test_the_action_fetches_and_the_comment_names_the_source(hosted, tmp_path):
    upstream = Project(tmp_path / "architecture")
    upstream.git("init", "-q", "--template=")
    header = 'governs: ["lib/**"]\nrepos: ["team/*"]\nforbid: [eval]\n'
    upstream.write("docs/adr/0001-no-eval.md", adr("Never evaluate input", header))
    upstream.commit()
    sources = f'[sources.platform]\nurl = "{upstream.root}"\n[sources.gone]\nurl = "../gone"\n'
    hosted.commit({"kmgen.toml": sources})
    outcome = hosted.run("pull_request", hosted.pull_request({"lib/a.py": "eval(x)\n"}), code=1)
    assert "platform:ADR-0001" in outcome.messages("error")[0]
    assert "gone (../gone) was not fetched" in outcome.messages("warning")[0]
    [comment] = hosted.server.comments
    assert "platform:ADR-0001: Never evaluate input" in comment["body"]
    assert "/blob/" not in comment["body"]
