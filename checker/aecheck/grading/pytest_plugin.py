"""The `certified` fixture and the `aecheck` marker."""
