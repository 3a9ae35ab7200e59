"""Letters as hospitals store them, turned into plain text. Only batches.py imports Polars, which workers need not."""
