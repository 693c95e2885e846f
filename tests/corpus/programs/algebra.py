# SPDX-License-Identifier: GPL-2.0
import sympy
x = sympy.Symbol("x")
print(sympy.diff(sympy.sin(x) * x, x), sympy.factor(x ** 2 - 1))
