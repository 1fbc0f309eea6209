"""The command line: arguments only. Private."""
