"""A sortable table whose numbers have significant digits. Streamlit's fixed decimals would show 2.28e-6 as 0.000002."""

from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from ml.wording import count_digits

_MAX_WHOLE_DIGITS = 9


def show_number_table(table: pd.DataFrame, min_digits: int = 4, **options: Any) -> None:
    """Show `table` with enough digits to tell each column's values apart. `options` go to `st.dataframe`."""
    formats = {
        str(name): st.column_config.NumberColumn(format=_choose_format(column.to_numpy(float), min_digits))
        for name, column in table.select_dtypes("floating").items()
    }
    st.dataframe(table, column_config=formats, placeholder="–", **options)


def _choose_format(values: np.ndarray, min_digits: int) -> str:
    whole_digits = len(f"{abs(values[np.isfinite(values)]).max(initial=0):.0f}")
    return f"%.{max(count_digits(values, min_digits), min(whole_digits, _MAX_WHOLE_DIGITS))}g"


def build_exact_formats(table: pd.DataFrame) -> dict[str, Any]:
    """Return a `column_config` that shows a user's own numbers with every digit that they could have typed."""
    return dict.fromkeys(map(str, table.select_dtypes("floating")), st.column_config.NumberColumn(format="%.15g"))
