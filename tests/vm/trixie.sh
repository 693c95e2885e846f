#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# trixie.sh [COMMAND...]: run a command in a Debian 13 root with compilers for amd64 and arm64.
#
# It sees the checkout and the cache under their usual names, and starts in the
# current folder, which must be in one of them.  Its apt also knows the backports.
# shellcheck source=tests/vm/lib.sh
. "$(dirname "$0")/lib.sh"

PACKAGES=gcc,gcc-aarch64-linux-gnu,make,pahole,qemu-user
PACKAGES+=,libc6-dev-arm64-cross,libcmocka-dev:arm64,libgio-2.0-dev:arm64,libxxhash-dev:arm64

bootstrap() {
	debian_suites trixie trixie-backports |
		as_root mmdebstrap --variant=apt --architectures=amd64,arm64 --include=$PACKAGES \
			--skip=check/qemu,cleanup/apt/lists --dpkgopt=force-unsafe-io \
			--dpkgopt='path-exclude=/usr/share/doc/*' trixie "$1/root" -
}

root=$(cached root-trixie $PACKAGES bootstrap)/root
# shellcheck disable=SC2016 # for the shell in the new mount namespace
as_root unshare --mount sh -ec '
	for dir in /proc "$1" "$2"; do mount --bind --mkdir "$dir" "$0$dir"; done
	shift 2
	exec chroot "$@"' "$root" "$TOP" "$CACHE" --userspec="$EUID:$(id -g)" "$root" \
	env -C "$(pwd -P)" LC_ALL=C "${@:-true}"
