"""The library of certified instances: data only."""
