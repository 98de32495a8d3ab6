import json

from tests.project import Project
from tests.sources.conftest import record, use
from tests.tokens import github_token

WEB = "https://github.com/acme/architecture"


def test_published_sources_share_the_site_and_others_stay_off_it(service, upstream, tmp_path):
    token = github_token()
    upstream.write("ADR/0005-leak.md", record("Leak", body=f"Use {token}."))
    upstream.write("ADR/0006-split.md", record("Split", body=f"{token[:9]}<!-- -->{token[9:]}"))
    upstream.commit()
    shop = Project(tmp_path / "acme/billing")
    shop.git("init", "-q", "--template=")
    body = f"As in [the queue]({WEB}/blob/main/ADR/0002-quokka-queue.md)."
    shop.write("docs/adr/0001-invoices.md", record("Invoices", body=body))
    shop.write("hr/adr/0001-old.md", record("Wombat plan", "deprecated"))
    shop.commit()
    service.git("config", f"url.{upstream.root}.insteadOf", WEB)
    others = f'[sources.billing]\nurl = "{shop.root}"\ndir = "docs/adr"\npublish = true\n'
    use(
        service, WEB, f'publish = true\n{others}[sources.hr]\nurl = "{shop.root}"\ndir = "hr/adr"\n'
    )
    ours = "knowledge/decisions/ADR-002-ours.md"
    service.write(ours, record("Ours", body="See platform:ADR-2 and hr:ADR-1."))
    service.write("src/a.py", "# hr:ADR-1\n")
    service.kmgen("fetch")

    said = service.kmgen("build").text
    assert "platform:ADR/0005-leak.md" in said and "platform:ADR/0006-split.md" in said
    site = {str(path): data for path, data in service.files().items() if "site/" in str(path)}
    for word in (token, token[9:], "Wombat", "Layoffs"):
        assert not [path for path, data in site.items() if word.encode() in data], word
    links = {(x["source"], x["target"]) for x in json.loads(site["site/graph.json"])["links"]}
    queue = "platform:/ADR/0002-quokka-queue.md"
    assert {(ours, queue), ("billing:/docs/adr/0001-invoices.md", queue)} <= links
    page = site["site/sources/platform/ADR/0002-quokka-queue/index.html"].decode()
    assert f"{WEB}/edit/main/ADR/0002-quokka-queue.md" in page and "Invoices" in page
    assert site["site/sources/platform/img/flow.png"] == b"\x89PNG flow"
    assert b"sources/platform/ADR/0002" in site["site/decisions/ADR-002-ours/index.html"]
