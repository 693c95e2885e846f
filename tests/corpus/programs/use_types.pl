# SPDX-License-Identifier: GPL-2.0
package Shape;
use Moose;
use Moose::Util::TypeConstraints;
has kind => (is => 'ro', isa => enum([qw(round flat)]));
has sides => (is => 'ro', traits => ['Array'], default => sub { [] }, handles => { n => 'count' });
__PACKAGE__->meta->make_immutable;
print Shape->new(kind => 'flat')->n, "\n";
