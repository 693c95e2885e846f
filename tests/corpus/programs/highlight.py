# SPDX-License-Identifier: GPL-2.0
import pygments
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer
print(pygments.highlight("print(1)", PythonLexer(), HtmlFormatter()))
