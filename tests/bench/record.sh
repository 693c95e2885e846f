#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# In the guest: record.sh WORKLOAD... records each into /out/WORKLOAD.trace.
set -euo pipefail
# shellcheck source=tests/corpus/lib.sh
. tests/corpus/lib.sh

mount /dev/vdb /mnt
mount -t proc proc /mnt/proc
insmod "$MODULE"
for name; do
	workload_run /mnt "$name" foreread record -o "/tmp/$name.trace" -- >/dev/null 2>/tmp/errors ||
		{ cat /tmp/errors; exit 1; }
	grep ^foreread: /tmp/errors && exit 1
	cp "/tmp/$name.trace" /out
	workload_restore /mnt "$name"
done
