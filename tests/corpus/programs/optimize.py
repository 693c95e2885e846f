# SPDX-License-Identifier: GPL-2.0
from scipy import optimize
print(optimize.minimize(lambda x: (x[0] - 2) ** 2, [0]).x)
