"""An assistant is told that a decision is amended, wherever it meets that decision."""

from tests.mcp.client import ADR

NEW = "knowledge/decisions/ADR-002-retry.md"


def test_tools_and_rule_files_name_the_amendment(project, assistant):
    project.write("kmgen.toml", "format = 2\n")
    project.write(NEW, "---\nstatus: Accepted\namends: [ADR-1]\n---\n\n# Retry twice\n")
    replies = (
        assistant.ok("kg_search", query="queue"),
        assistant.ok("kg_read", ids=["ADR-1"]),
        assistant.ok("kg_brief", paths=["src/queue/worker.py"]),
    )
    assert [f"amended by {NEW}" in each.text for each in replies] == [True] * 3
    assert f"amends {ADR}" in assistant.ok("kg_read", ids=["ADR-2"]).text
    project.kmgen("setup", "cursor")
    [rule] = project.root.glob(".cursor/rules/kmgen-ADR-001*")
    assert f"- See also: amended by {NEW}" in rule.read_text()
