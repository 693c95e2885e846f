# SPDX-License-Identifier: GPL-2.0
import jinja2
print(jinja2.Template("{% for i in range(3) %}{{ i }}{% endfor %}").render())
