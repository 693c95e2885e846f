#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# host.sh [LIST...]: install whatever host.packages and those lists name and this machine lacks.
# shellcheck source=tests/vm/lib.sh
. "$(dirname "$0")/lib.sh"

missing=()
for package in $(words "$TOP/tests/vm/host.packages" "$@"); do
	[[ $(dpkg-query -Wf '${db:Status-Status}' "$package" 2>&1) == installed ]] ||
		missing+=("$package")
done

if ((${#missing[@]})) || [[ -z $(debian_archives) ]]; then
	say "installing ${missing[*]}"
	as_root apt-get -qq update
	as_root env DEBIAN_FRONTEND=noninteractive \
		apt-get -qq install --no-install-recommends "${missing[@]}" >/dev/null
fi
