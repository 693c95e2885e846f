# SPDX-License-Identifier: GPL-2.0
import yaml
import jinja2
import pandas as pd
frame = pd.DataFrame(yaml.safe_load("{a: [1, 2], b: [3, 4]}"))
print(jinja2.Template("total {{ total }}").render(total=frame.a.sum()))
