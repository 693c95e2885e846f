# SPDX-License-Identifier: GPL-2.0
require "nokogiri"
require "csv"
require "json"
puts CSV.parse(Nokogiri::XML("<a>1,2</a>").root.text).to_json
