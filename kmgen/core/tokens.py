"""Estimate language-model tokens without a tokenizer, erring on the high side."""


def count_tokens(text: str) -> int:
    """Count three bytes as a token. English averages four; paths and CJK text about three."""
    return -(-len(text.encode("utf-8", "replace")) // 3)
