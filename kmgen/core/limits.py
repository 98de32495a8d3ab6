"""Size limits that keep any input from stalling a commit."""

MAX_FILE_BYTES = 5 * 1024 * 1024
MAX_FRONT_MATTER_BYTES = 64 * 1024
MAX_FRONT_MATTER_DEPTH = 20
MAX_NOTES = 100_000
