"""Ways to drive the app from tests: in this process (`headless`), and in Chromium (`browser`)."""
