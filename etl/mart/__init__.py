"""From the core tables to the indicators, in declared steps. docs/architecture.md draws them."""
