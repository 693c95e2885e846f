# SPDX-License-Identifier: GPL-2.0
import sympy
x = sympy.Symbol("x")
print(sympy.latex(sympy.solve(x ** 2 - 2, x)), sympy.Matrix([[1, x], [x, 1]]).det())
