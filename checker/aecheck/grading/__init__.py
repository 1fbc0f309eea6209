"""Instance families, grading, hunting and the pytest plugin. Private."""
