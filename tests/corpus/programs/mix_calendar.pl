# SPDX-License-Identifier: GPL-2.0
use Template;
use Getopt::Long;
use DateTime;
GetOptions() or die;
Template->new->process(\"[% day.ymd %]\n", { day => DateTime->new(year => 2022) }) or die;
