# SPDX-License-Identifier: GPL-2.0
use File::Temp;
use Getopt::Long;
use URI;
GetOptions() or die;
print { File::Temp->new } URI->new('http://example.invalid/a?b=1')->host;
