#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0
# For a module that was built without a silent open.

load ../scenarios/lib

@test "files that nobody watches are fetched" {
	trigger
	counts files_fetched -eq "$REST"
}

@test "watched files are left alone" {
	is "$(bystander watch "$TREE/sub" bash -c trigger)" = ""
	counts refused_denied -gt 0
}
