#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# DKMS passes over a kernel that cannot have the module: Debian's PREEMPT_RT one.
# shellcheck source=tests/install/lib.sh
. "$(dirname "$0")/lib.sh"

fresh_root
fit=$(ls "$ROOT/lib/modules")
prepare_packages
apt_install linux-headers-rt-amd64
release=$(basename "$ROOT"/lib/modules/*-rt-*)

# What the upgrade of that kernel runs.
inside /etc/kernel/postinst.d/dkms "$release"
status=$(inside dkms status)
[[ $status == *installed* && $status != *"$release"* ]] || die "DKMS says: $status"

# One that can have it still gets it.
inside dkms uninstall "${status%%,*}" -k "$fit"
inside /etc/kernel/postinst.d/dkms "$fit"
[[ $(inside dkms status) == *"$fit"*installed* ]] || die "$fit was passed over too"

# It is the list in dkms.conf that did it.
inside sh -c "sed -i /^BUILD_EXCLUSIVE_CONFIG/d /usr/src/foreread-*/dkms.conf"
! inside /etc/kernel/postinst.d/dkms "$release" || die "the module can be built for $release"
grep -m 1 'error.*PREEMPT_RT' "$ROOT"/var/lib/dkms/foreread/*/build/make.log
as_root rm -rf --one-file-system "$ROOT"
echo passed
