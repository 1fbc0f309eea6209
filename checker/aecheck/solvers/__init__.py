"""Untrusted exact engines: each offers a solution and a proof to the kernel. Private."""
