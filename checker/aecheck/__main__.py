"""`python -m aecheck` is the `aecheck` command."""

from aecheck.cli.app import main

main()
