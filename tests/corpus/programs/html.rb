# SPDX-License-Identifier: GPL-2.0
require "nokogiri"
puts Nokogiri::HTML("<p>one <b>two</b></p>").at_css("b").text
