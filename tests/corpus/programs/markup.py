# SPDX-License-Identifier: GPL-2.0
from docutils.core import publish_string
print(len(publish_string("Title\n=====\n\nSome *text*.", writer_name="html")))
