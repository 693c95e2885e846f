#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# In the guest: what each of /out/*.model costs to load, and adds to an open.
set -euo pipefail
# shellcheck source=tests/vm/guest.sh
. tests/vm/guest.sh

FOLDER=/mnt/usr/lib/x86_64-linux-gnu

# report MODEL LOAD_MICROSECONDS
report() {
	printf '{"model":"%s","load_ms":%d,"cached_ns":%d,"never_read_ns":%d}\n' "$1" $(($2 / 1000)) \
		"$(time-open $FOLDER/cached)" "$(time-open $FOLDER/never-read)" >>/out/costs.jsonl
}

disk=$(slow_disk costs 64 1000)
mkfs.ext4 -q "$disk"
mount "$disk" /mnt
mkdir -p $FOLDER
echo text | tee $FOLDER/{cached,never-read} >/dev/null
drop_caches
cat $FOLDER/cached >/dev/null

report "no module" 0
insmod "$MODULE"
report "no model" 0
foreread --version >/dev/null
for model in /out/*.model; do
	cp "$model" /tmp/model
	read -r took _ < <(timed foreread load /tmp/model)
	report "$(<"$SYSFS/model_files") files" "$took"
done
