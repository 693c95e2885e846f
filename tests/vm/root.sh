#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# root.sh system|work|large: put a Debian root in the cache, print its folder.
#
# The folder holds the tree as "root".  image.sh turns it into a disk.
# shellcheck source=tests/vm/lib.sh
. "$(dirname "$0")/lib.sh"

bootstrap() {
	local packages=$1 dir=$2
	bookworm_root "$dir/root" --variant=essential --include="${packages//$'\n'/,}" \
		--dpkgopt=path-exclude=/usr/{share/doc,share/locale,include/boost}'/*'
}

[[ -f $TOP/tests/vm/${1-}.packages ]] || die "usage: root.sh system|work|large"
packages=$(words "$TOP/tests/vm/$1.packages")
cached "root-$1" "$packages" bootstrap "$packages"
