"""Support for AI assistants: setup for each platform, hooks and prompts."""
