# SPDX-License-Identifier: GPL-2.0
require "nokogiri"
puts Nokogiri::XML::Builder.new { |xml| xml.list { xml.item "one" } }.doc.xpath("//item").to_xml
