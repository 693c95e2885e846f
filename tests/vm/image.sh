#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# image.sh system|work|squashfs: put a root's image in the cache, print its name.
# The first two are ext4; squashfs holds the same tree as work.
# image.sh NAME FOLDER: the same for the root in that folder of the cache.
# shellcheck source=tests/vm/lib.sh
. "$(dirname "$0")/lib.sh"

pack() {
	local root=$1/root dir=$2 megabytes
	megabytes=$(as_root du -sm "$root" | cut -f1)
	truncate -s $((megabytes * 21 / 20 + 160))M "$dir/image"
	as_root mke2fs -q -t ext4 -b 4096 -m 0 -d "$root" "$dir/image"
	# A directory that grew on a mounted disk has an index; mke2fs makes none.
	e2fsck -fyD "$dir/image" || (($? == 1))
}

squash() {
	as_root mksquashfs "$1/root" "$2/image" -comp zstd -Xcompression-level 3
	truncate -s %1M "$2/image"
}

packer=pack
[[ ${1-} != squashfs ]] || packer=squash
if (($# == 2)); then
	root=$2
elif [[ ${1-} == work || $packer == squash ]]; then
	root=$("$TOP/tests/corpus/root.sh")
else
	root=$("$TOP/tests/vm/root.sh" "${1-}")
fi
echo "$(cached "image-$1" "$(stat -c %y "$root.stamp")" $packer "$root")/image"
