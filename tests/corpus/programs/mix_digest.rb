# SPDX-License-Identifier: GPL-2.0
require "yaml"
require "openssl"
require "erb"
puts ERB.new("<%= OpenSSL::Digest.hexdigest('SHA1', [1].to_yaml) %>").result
