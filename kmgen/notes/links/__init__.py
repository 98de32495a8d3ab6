"""The one link finder and rewriter."""
