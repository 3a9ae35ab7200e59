"""A made-up hospital for the demo, the tests and the benchmarks. No figure from it says anything about accuracy."""
