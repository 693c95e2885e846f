# SPDX-License-Identifier: GPL-2.0
require "active_support"
require "active_support/time"
puts Time.utc(2020).in_time_zone("Tokyo").beginning_of_week
