#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0
# The switch, the parameters, uploads, and what the command says when something is missing.
# shellcheck disable=SC2154 # bats sets $stderr

bats_require_minimum_version 1.5.0
load lib

# fails_with TEXT COMMAND...: in one line.
fails_with() {
	run ! "${@:2}"
	[[ $output == *"$1"* && ${#lines[@]} == 1 ]] || ! echo "$output"
}

upload() {
	cat "$1" >"$SYSFS/model"
}

@test "switched off it sees no open, and switched on it fetches" {
	echo 0 >"$SYSFS/enabled"
	seen=$(counter opens_seen)
	trigger
	counts opens_seen -eq "$seen"
	caches 0 "${FILES[@]}"
	run ! tee "$SYSFS/enabled" <<<maybe
	echo 1 >"$SYSFS/enabled"
	cold
	trigger
	counts files_fetched -eq "$REST"
}

@test "the engine is the CPU's vector unit" {
	declare -A engines=([x86_64]=avx2 [aarch64]=neon)
	trigger
	is "$(<"$SYSFS/engine")" = "${engines[$HOSTTYPE]}"
	counts inference_steps -gt 0
}

@test "parameters take effect, and bad values are refused" {
	for bad in workers=0 workers=65 window=513 budget=64 budget=lots; do
		run ! tee "$PARAMETERS/${bad%=*}" <<<"${bad#*=}"
	done
	rmmod foreread
	run ! insmod /tmp/suite/foreread.ko workers=0
	load_module enabled=0 simd=0 workers=1 budget=128K
	is "$(<"$SYSFS/enabled")" = 0
	is "$(<"$SYSFS/engine")" = portable
	echo 1 >"$SYSFS/enabled"
	trigger
	# One user gets half of the budget.
	caches 16 "${FILES[@]}"
	counts refused_budget -gt 0
}

@test "an upload that is cut short, damaged or oversized leaves the model in use" {
	checksum=$(<"$SYSFS/model_checksum")
	head -c 100000 "$MODEL" >/tmp/bad
	upload /tmp/bad
	fails_with "cut short" foreread load /tmp/bad

	cp "$MODEL" /tmp/bad
	printf damage | dd of=/tmp/bad bs=1 seek=5000 conv=notrunc status=none
	fails_with "Invalid argument" upload /tmp/bad
	# The header's size.
	printf '\xff\xff\xff\x7f' | dd of=/tmp/bad bs=1 seek=12 conv=notrunc status=none
	fails_with "Invalid argument" upload /tmp/bad
	cat "$MODEL" /etc/passwd >/tmp/bad
	fails_with "too large" upload /tmp/bad

	counts models_refused -eq 4
	counts models_loaded -eq 1
	is "$(<"$SYSFS/model_checksum")" = "$checksum"
	trigger
	counts files_fetched -eq "$REST"
}

@test "of two uploads that overlap, the later wins and the earlier is told" {
	learn files read "$TREE"/{00,01}
	exec {early}>"$SYSFS/model" {late}>"$SYSFS/model"
	head -c 8192 /tmp/model >&"$early"
	head -c 8192 "$MODEL" >&"$late"
	fails_with busy bash -c "tail -c +8193 /tmp/model | cat >&$early"
	tail -c +8193 "$MODEL" >&"$late"
	exec {early}>&- {late}>&-
	cold
	trigger
	counts files_fetched -eq "$REST"
}

@test "status --watch counts from its own start" {
	trigger
	cold
	cat "$MODEL" >"$SYSFS/model"
	exec {watch}< <(exec foreread status --watch --json 3>&-)
	watcher=$!
	read -r -u "$watch" first
	trigger
	timeout 20 grep -qm1 "\"files_fetched\":$REST," <&"$watch" || first=late
	kill "$watcher"
	[[ $first == *'"files_fetched":0,'* ]]
	counts files_fetched -eq $((2 * REST))
}

@test "status judges the last minutes apart from the total" {
	trigger
	files read "${FILES[@]}"
	foreread status --json | jq -e '.state == "helping" and .recent.state == "helping"'
	sleep 640
	foreread status --json | jq -e '.state == "helping" and .recent.state != "helping" and
		.recent.counters.files_used == 0 and .recent.seconds > 300'
	foreread status | grep "in the last 5 minutes: 0.000 s"
}

@test "no rights, no debugfs, disarmed kprobes, no model, no module and no hook are each named" {
	install -m 644 "$MODEL" /tmp/public
	fails_with "as root" as_user 1000 foreread load /tmp/public
	fails_with "as root" as_user 1000 foreread record -o /tmp/denied -- true
	fails_with "mount -t debugfs" unshare -m \
		sh -c 'umount -l /sys/kernel/debug && foreread record -o /tmp/trace -- true'

	echo 0 >/sys/kernel/debug/kprobes/enabled
	run foreread record -o /tmp/trace -- true
	echo 1 >/sys/kernel/debug/kprobes/enabled
	[[ $status != 0 && $output == *"kprobes are disarmed"* ]]

	rmmod foreread
	fails_with "not loaded" foreread status
	fails_with "not loaded" foreread load "$MODEL"
	sed 's/do_fil[pe]_open/no_such_hook/g' /tmp/suite/foreread.ko >/tmp/hookless.ko
	run ! insmod /tmp/hookless.ko
	dmesg | grep "cannot hook no_such_hook"

	# A function that exists, and that no open calls.
	sed 's/do_fil[pe]_open/vfs_truncate/g' /tmp/suite/foreread.ko >/tmp/hookless.ko
	insmod /tmp/hookless.ko
	rmmod foreread
	dmesg | grep "vfs_truncate does not fire"

	insmod /tmp/suite/foreread.ko
	run ! grep "_open does not fire" <(dmesg)
	foreread status 2>&1 | grep -iE "no model|model +none"
}
