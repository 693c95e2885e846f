# SPDX-License-Identifier: GPL-2.0
require "optparse"
require "active_support/all"
require "nokogiri"
OptionParser.new.parse!
puts Nokogiri::HTML("<p>line item</p>").text.titleize
