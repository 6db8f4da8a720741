"""Measures the figures in docs/performance.md. Run it through tools/bench."""
