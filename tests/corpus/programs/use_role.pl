# SPDX-License-Identifier: GPL-2.0
package Named;
use Moose::Role;
has name => (is => 'rw', traits => ['String'], default => '', handles => { add => 'append' });
package Person;
use Moose;
with 'Named';
print Person->new->add('x'), "\n";
