# SPDX-License-Identifier: GPL-2.0
require "active_support"
require "active_support/cache"
puts ActiveSupport::Cache::MemoryStore.new.fetch("key") { 1 }
