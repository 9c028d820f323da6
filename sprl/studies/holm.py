"""The correction for making several tests."""

import numpy as np
import pandas as pd


def holm(p: pd.Series) -> pd.Series:
    """Holm's (1979) adjustment. A test that could not be made stays NaN and is not counted."""
    ranked = p.dropna().sort_values()
    return (ranked * np.arange(len(ranked), 0, -1)).cummax().clip(upper=1).reindex(p.index)
