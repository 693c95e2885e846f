# SPDX-License-Identifier: GPL-2.0
import numpy as np
print(np.linalg.inv(np.eye(3) * 2).sum(), np.random.default_rng(1).normal(size=9).mean())
