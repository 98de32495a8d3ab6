"""The values that programs read: JSON, MCP results and the site's files."""

import json
import os
import re
from xml.etree import ElementTree

import anyio
from mcp import Client, StdioServerParameters

from tests.promises.recording import answers
from tests.tokens import github_token

ATOM = "{http://www.w3.org/2005/Atom}"

READING = (
    "list",
    "show ADR-2",
    "show backpressure",
    "recall ECONNRESET",
    "recall stream --kind adr --status accepted",
    "recall zeppelin",
    "brief src/queue/worker.py",
    "brief --about ECONNRESET",
    "brief elsewhere.txt",
    "graphs list",
)
PROBLEMS = {
    "knowledge/decisions/ADR-003-twin.md": "---\nsupersedes: [ADR-2]\n---\n# Twin\n",
    "knowledge/concepts/links.md": "# Links\n\n[a](gone.md)\n\n[b](backpressure.md#gone)\n",
    "knowledge/concepts/header.md": "---\ntitle: [\n---\n\n# Header\n",
    "knowledge/concepts/field.md": "---\ncreated: soon\n---\n\n# Field\n",
    "knowledge/concepts/block.md": "# Block\n\n<!-- kmgen:backlinks -->\n",
    "knowledge/concepts/leak.md": f"# Leak\n\n{github_token()}\n\nSee /home/jsmith/notes.\n",
}

CALLS = (
    ("kg_resolve", {}),
    ("kg_config_list", {}),
    ("kg_search", {"query": "ECONNRESET"}),
    ("kg_search", {"query": "ECONNRESET", "searchScope": "all"}),
    ("kg_brief", {"paths": ["src/queue/worker.py"]}),
    ("kg_read", {"ids": ["backpressure"]}),
    ("kg_compare_graphs", {"a": "knowledge", "b": "knowledge"}),
    ("kg_check_sensitive", {"patterns": ["five tries"]}),
    ("kg_capture", {"type": "adr", "content": "Shard it.", "metadata": {"title": "Shard"}}),
    ("kg_capture", {"type": "lesson", "content": "[x](gone.md)", "metadata": {"title": "Bad"}}),
    ("kg_scaffold", {"template": "lesson", "outputPath": "knowledge/lessons-learned/blank.md"}),
    ("kg_put_node", {"id": "worker", "gist": "Runs the jobs."}),
    ("kg_put_edge", {"from": "worker", "to": "backpressure", "rel": "depends-on"}),
    ("kg_delete_edge", {"from": "worker", "to": "backpressure", "rel": "depends-on"}),
    ("kg_delete_node", {"id": "worker"}),
    ("kg_sync", {}),
    ("kg_progress", {"task_id": "move", "state": {"step": 2}}),
    ("kg_progress", {"task_id": "move"}),
    ("kg_config_add_category", {"name": "billing"}),
    ("kg_config_init", {"name": "other", "kgPath": "../other"}),
)


def test_commands_print_the_same_values(sample, recorded):
    sample.kmgen("graphs", "add", "shop")
    recorded.same_values("reading.yaml", answers(sample, READING))


def test_faults_are_found_in_the_same_places(sample, recorded, release_folder):
    sample.kmgen("sync")
    sample.write("src/queue/worker.py", "# See ADR-1.\ntime.sleep(1)\n")
    sample.write("src/other.py", "x = 1\n")
    found = answers(sample, ["brief", "check --strict"])
    for path, text in PROBLEMS.items():
        sample.write(path, text)
    found |= answers(sample, ["check", "scan"])
    rules = re.findall(r"(?m)^rule: (\S+)", (release_folder / "surface.txt").read_text("utf-8"))
    for command in ("check --strict", "check", "scan"):  # A new rule may warn.
        printed = found[command]["json"]
        printed["findings"] = [
            each
            for each in printed["findings"]
            if each["rule"] in rules or each["severity"] == "error"
        ]
    recorded.same_values("findings.yaml", found)


def test_mcp_tools_return_the_same_values(sample, recorded):
    def values(result):
        """Of a reply in words, only the notes that it names."""
        if result.structured_content:
            return {"failed": result.is_error, "result": result.structured_content}
        named = re.findall(r"knowledge/[\w/ -]+\.md", result.content[0].text)
        return {"failed": result.is_error, "names": sorted(set(named))}

    async def call_each():
        server = StdioServerParameters(
            command="kmgen", args=["mcp"], cwd=sample.root, env=dict(os.environ)
        )
        async with Client(server) as client:
            return [
                {"call": [tool, given], **values(await client.call_tool(tool, given))}
                for tool, given in CALLS
            ]

    for path in sample.files():  # `kg_sync` goes by file times.
        os.utime(sample.root / path, (1e9, 1e9))
    recorded.same_values("mcp.yaml", anyio.run(call_each))


def atom_fields(element):
    fields = {}
    for part in element:
        if value := part.get("href") or part.get("term") or part.text:
            fields.setdefault(part.tag.removeprefix(ATOM), []).append(value)
    return {name: " ".join(values) for name, values in fields.items()}


def test_the_site_has_the_same_addresses_and_files_for_programs(sample, recorded, monkeypatch):
    monkeypatch.setenv("KMGEN_SITE_URL", "https://example.com/kb/")
    sample.kmgen("build")
    site = {path[5:]: data for path, data in sample.files().items() if path.startswith("site/")}
    pages = sorted(path for path in site if re.search(r"\.(html|md)$", path))
    feed = ElementTree.fromstring(site["feed.xml"])
    recorded.same_values(
        "site.yaml",
        {
            "graph.json": json.loads(site["graph.json"]),
            "feed.xml": [atom_fields(each) for each in (feed, *feed.findall(f"{ATOM}entry"))],
        },
    )
    released = recorded.files("addresses.txt", lambda: {"site": "\n".join(pages) + "\n"})
    assert [path for path in released["site"].splitlines() if path not in site] == []
    copies = [path for path in pages if (sample.root / "knowledge" / path).exists()]
    recorded.same_files("site.txt", {path: site[path].decode() for path in ("llms.txt", *copies)})
