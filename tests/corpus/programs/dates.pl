# SPDX-License-Identifier: GPL-2.0
use DateTime;
print DateTime->new(year => 2020)->add(days => 40)->ymd, "\n";
