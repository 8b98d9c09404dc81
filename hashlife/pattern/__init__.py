"""The value that users hold, and what is asked of a single one."""
