# SPDX-License-Identifier: GPL-2.0
use DateTime;
print DateTime->new(year => 2020, time_zone => 'Europe/Paris', locale => 'fr')->month_name, "\n";
