"""The Graph, which resolves once everything that depends on other notes or on config."""
