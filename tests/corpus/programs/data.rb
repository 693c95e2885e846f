# SPDX-License-Identifier: GPL-2.0
require "json"
require "yaml"
puts JSON.parse('{"a": [1, 2]}').to_yaml
