"""The steps of the Higgs study."""
