"""Seeded games whose cheapest fix is known, and how near each sampler comes to it."""
