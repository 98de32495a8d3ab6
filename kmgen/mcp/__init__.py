"""The MCP server, a thin layer over the library that the command line uses."""
