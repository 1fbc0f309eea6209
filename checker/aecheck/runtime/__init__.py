"""Child processes, and the executor that spreads work over them or a cluster. Private."""
