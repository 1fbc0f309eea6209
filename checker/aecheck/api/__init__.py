"""One function per command. Import them from `aecheck`, not from here."""
