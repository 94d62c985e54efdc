"""Neural networks: one training engine, the dense network, and the lessons on them.

An architecture is a pair of functions, `init` and `apply`. `apply` takes its functions from whatever arrays it is
given, so the same lines train under jax and predict under NumPy. Only training loads jax.
"""
