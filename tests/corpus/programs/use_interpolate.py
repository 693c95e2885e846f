# SPDX-License-Identifier: GPL-2.0
from scipy import integrate, interpolate
print(integrate.quad(interpolate.CubicSpline([0, 1, 2], [0, 1, 4]), 0, 2))
