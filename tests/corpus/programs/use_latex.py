# SPDX-License-Identifier: GPL-2.0
from docutils.core import publish_string
print(len(publish_string("* one\n* two\n", writer_name="latex")))
