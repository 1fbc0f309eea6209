"""The empirical claims, as seeded experiments with controls."""
