# SPDX-License-Identifier: GPL-2.0
package Point;
use Moose;
has x => (is => 'ro', isa => 'Int');
print Point->new(x => 1)->x, "\n";
