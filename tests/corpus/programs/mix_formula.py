# SPDX-License-Identifier: GPL-2.0
import rich.console
import sympy
from PIL import Image
rich.console.Console().print(sympy.factorint(Image.new("L", (60, 60)).width))
