# SPDX-License-Identifier: GPL-2.0
package Record;
use YAML;
use Moose;
use URI;
has link => (is => 'ro');
print Dump(Record->new(link => URI->new('http://example.invalid')->host));
