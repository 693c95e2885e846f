# SPDX-License-Identifier: GPL-2.0
use JSON;
use YAML;
print Dump(decode_json('{"a": [1, 2]}'));
