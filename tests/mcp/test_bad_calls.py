import pytest
from mcp import MCPError, types

from kmgen.core.edit import create, plan
from kmgen.core.errors import UnsafeEditError
from kmgen.core.limits import MAX_FILE_BYTES


def test_an_unknown_tool_is_a_protocol_error(assistant):
    with pytest.raises(MCPError, match="Did you mean 'kg_search'") as raised:
        assistant.call("kg_serach")
    assert raised.value.code == types.INVALID_PARAMS


def test_a_ref_with_a_nul_is_refused_by_name(assistant):
    assert "since" in assistant.call("kg_brief", since="a\0b").text


def test_no_edit_takes_a_file_past_the_size_limit():
    with pytest.raises(UnsafeEditError, match="over the limit of 5 MB"):
        plan([create("a.md", b"x" * (MAX_FILE_BYTES + 1))], {})
