"""Networks that reuse their weights: along a chain (recurrent), and over a tree (recursive)."""
