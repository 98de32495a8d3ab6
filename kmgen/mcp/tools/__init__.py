"""The tools. Each function's name and docstring are sent to the model as its definition."""

from collections.abc import Callable
from typing import Any

from kmgen.mcp.call import ToolCall
from kmgen.mcp.replies import Reply
from kmgen.mcp.tools import capture, config, inspection, nodes, reading, search

Tool = Callable[[ToolCall, Any], Reply]

READING: tuple[Tool, ...] = (
    search.kg_search,
    reading.kg_brief,
    reading.kg_read,
    reading.kg_sync,
    config.kg_resolve,
    config.kg_config_list,
    inspection.kg_check_sensitive,
    inspection.kg_compare_graphs,
)
WRITING: tuple[Tool, ...] = (
    capture.kg_capture,
    capture.kg_scaffold,
    nodes.kg_put_node,
    nodes.kg_delete_node,
    nodes.kg_put_edge,
    nodes.kg_delete_edge,
    nodes.kg_progress,
    config.kg_config_init,
    config.kg_config_add_category,
)
