# SPDX-License-Identifier: GPL-2.0
require "csv"
require "erb"
require "optparse"
OptionParser.new.parse!
puts ERB.new("<%= CSV.parse('a,b').inspect %>").result
