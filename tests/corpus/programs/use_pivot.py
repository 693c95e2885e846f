# SPDX-License-Identifier: GPL-2.0
import io
import pandas as pd
frame = pd.read_csv(io.StringIO("day,k,v\n2020-01-01,a,1\n2020-01-02,b,2"), parse_dates=["day"])
print(frame.pivot_table(index="day", columns="k").to_html())
