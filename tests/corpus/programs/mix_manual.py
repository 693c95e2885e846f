# SPDX-License-Identifier: GPL-2.0
from docutils.core import publish_string
import bs4
import yaml
page = publish_string("Some *text*.", writer_name="html")
print(yaml.safe_dump(bs4.BeautifulSoup(page, "html.parser").em.text))
