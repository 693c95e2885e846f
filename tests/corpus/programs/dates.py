# SPDX-License-Identifier: GPL-2.0
from dateutil import parser, relativedelta
print(parser.parse("3 May 2021 10:00") + relativedelta.relativedelta(months=2))
