# SPDX-License-Identifier: GPL-2.0
from lxml import etree
print(etree.fromstring("<a><b>1</b></a>").xpath("//b/text()"))
