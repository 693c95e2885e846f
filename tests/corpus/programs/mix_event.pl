# SPDX-License-Identifier: GPL-2.0
use JSON;
use DateTime;
use URI;
print encode_json([DateTime->new(year => 2021)->ymd, URI->new('http://example.invalid')->host]);
