"""Why deep networks are hard to train and easy to overfit, and what helps."""
