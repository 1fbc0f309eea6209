"""The trusted checkers: exact arithmetic, and no solver imported. Private."""
