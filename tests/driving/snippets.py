"""Run a Python snippet of the docs on the inputs that it leaves to the reader."""

import numpy as np
import pandas as pd

RESULT_EXPRESSIONS = {
    "reading-tables": "table.frame.fillna(-1).to_dict('list')",
    "feature-selection": "model.fit(X, y)[0].get_support(indices=True).tolist()",
}


def run_snippet(page, code):
    """Return the value of the snippet's last line, or of the expression that RESULT_EXPRESSIONS gives for `page`."""
    rng = np.random.default_rng(0)
    X = rng.normal(size=(80, 30))
    y = X[:, [2, 3, 5, 7, 11]].sum(axis=1) + rng.normal(0, 0.3, 80)
    frame = pd.DataFrame(X).add_prefix("x")
    frame = frame.assign(patient=np.arange(80) // 2, diagnosis=np.where(y > 0, "cancer", "healthy"))
    variables = {"X": X, "y": y, "frame": frame, "content": b"name;mark\nAda;6,5\nBo;-999\nCy;7,25\n"}
    statements = code.replace("ml_lectern.ml", "ml").splitlines()
    expression = RESULT_EXPRESSIONS.get(page) or statements.pop()
    exec("\n".join(statements), variables)
    return eval(expression, variables)
