# SPDX-License-Identifier: GPL-2.0
import bs4
print(bs4.BeautifulSoup("<p>one <b>two</b></p>", "html.parser").b.text)
