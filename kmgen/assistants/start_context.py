"""The context that an assistant gets when a session starts."""

from kmgen.graph.graph import Graph
from kmgen.memory.block import memory_text
from kmgen.notes import markup

_MEMORY_TOKENS = 2400
_RECENT_LESSONS = 3


def start_context(graph: Graph) -> str:
    """Return the memory block and the latest lessons."""
    folder = graph.workspace.home.dir
    memory = memory_text(graph, min(graph.config.memory_budget, _MEMORY_TOKENS))
    lessons = [n for n in graph.shared.values() if n.kind == "lesson" and n.memory != "archived"]
    lessons.sort(key=lambda note: (note.recency, note.path), reverse=True)
    latest = [view for view in map(graph.view, lessons) if view.in_force][:_RECENT_LESSONS]
    recent = "\n".join(f"- {markup.link(view.label, view.path, folder)}" for view in latest)
    if not (memory or recent):
        return ""
    lead = (
        f"From this team's notes. Links start from {folder or '.'}/. "
        'Search for more with `kmgen recall "WORDS"`.'
    )
    return "\n\n".join(filter(None, [lead, memory, recent and f"Recent lessons:\n{recent}"]))
