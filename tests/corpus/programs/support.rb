# SPDX-License-Identifier: GPL-2.0
require "active_support/all"
puts "line_item".camelize.pluralize, 3.days.to_i
