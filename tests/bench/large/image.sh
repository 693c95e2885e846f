#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Put an image of the large root into the cache, and print its name.  Its /data holds
# generated files and a checkout, and its /opt/conda a Python with safetensors, which Debian lacks.
# shellcheck source=tests/vm/lib.sh
. "$(dirname "$0")/../../vm/lib.sh"

SCRIPT=$TOP/tests/bench/large/data.py

assemble() {
	as_root cp -al "$large/root" "$1/root"
	micromamba create -y -p "$1/conda" -c conda-forge python=3.12 h5py safetensors 'libblas=*=*netlib'
	as_root mv "$1/conda" "$1/root/opt"
	as_root install -D -t "$1/root/data" "$SCRIPT"
	# shellcheck disable=SC2016 # for the shell in the new mount namespace
	as_root unshare --mount sh -ec 'mount --bind /proc "$0/proc" && mount --bind /dev "$0/dev"
		chroot "$0" env -C /data /opt/conda/bin/python data.py make
		chroot "$0" /opt/conda/bin/python -m compileall -q /opt/conda/lib/python3.12 || true
		chroot "$0" env -C /data /opt/conda/bin/python data.py plant' "$1/root"
}

large=$("$TOP/tests/vm/root.sh" large)
root=$(cached large-data "$(stat -c %y "$large.stamp" && cat "$0" "$SCRIPT")" assemble)
"$TOP/tests/vm/image.sh" large "$root"
