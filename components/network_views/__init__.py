"""The views of the network playground."""
