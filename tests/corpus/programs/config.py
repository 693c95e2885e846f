# SPDX-License-Identifier: GPL-2.0
import yaml
print(yaml.safe_dump(yaml.safe_load("{a: [1, 2], b: null}")))
