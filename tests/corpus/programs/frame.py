# SPDX-License-Identifier: GPL-2.0
import pandas as pd
print(pd.DataFrame({"k": list("abab"), "v": range(4)}).groupby("k").sum())
