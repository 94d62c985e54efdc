"""Features learnt without labels: Boltzmann machines, a stack of them, and an autoencoder."""
