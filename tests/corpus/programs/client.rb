# SPDX-License-Identifier: GPL-2.0
require "logger"
require "net/http"
require "openssl"
Logger.new($stdout).info(OpenSSL::Digest.hexdigest("SHA256", Net::HTTP::Get.new("/").path))
