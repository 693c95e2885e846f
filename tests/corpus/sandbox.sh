#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# sandbox.sh ROOT FOLDER:PLACE COMMAND...: run it in a throwaway overlay of ROOT.
#
# Needs root.  FOLDER appears at PLACE, and alone keeps what is written.
# There is no network, and the environment is the one that workloads expect.
set -euo pipefail

if [[ ! ${SANDBOX_SCRATCH-} ]]; then
	scratch=$(mktemp -d)
	trap 'rmdir "$scratch"' EXIT
	SANDBOX_SCRATCH=$scratch unshare --mount --net "$0" "$@"
	exit
fi

root=$1 folder=${2%:*} place=${2##*:}
shift 2
mount -t tmpfs scratch "$SANDBOX_SCRATCH"
cd "$SANDBOX_SCRATCH"
mkdir upper work root
mount -t overlay root -o "lowerdir=$root,upperdir=upper,workdir=work" root
mount -t proc proc root/proc
mount --mkdir --bind "$folder" "root$place"
exec env -i PATH=/usr/bin HOME=/tmp LANG=C.UTF-8 "$(command -v chroot)" root "$@" </dev/null
