#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0
# The verbs that share the module with the service, and its rules in a container.

load lib
load service

STATE=/tmp/operator

in_use() { cat "$SYSFS"/{models,only,enabled}; }
has_learned() { foreread list --state $STATE | grep '^learned.* yes'; }

# serve RULE...
serve() {
	printf '%s\n' 'overhead = 100%' "$@" >/tmp/operator.conf
	# Without capabilities, as under its unit.
	setpriv --bounding-set=-all foreread learn --config /tmp/operator.conf --state $STATE 3>&- &
	service=$!
	eventually is_recording
}

stored() { for run in "$STATE"/runs/*; do foreread inspect --list "$run"; done; }

@test "the service learns beside a shipped model, and lets forget and try work meanwhile" {
	foreread unload
	install -D "$MODEL" $STATE/model
	mkdir /mnt/secret
	files make 20 /mnt/secret/s{00..23}
	serve 'include = /mnt'
	files read /mnt/secret/*
	kill -USR1 "$service"
	eventually has_learned
	cold
	trigger /mnt/secret/s00
	is "$(files cached /mnt/secret/s{01..23})" -ge 100
	trigger
	caches $((REST * PAGES)) "${FILES[@]:1}"

	before=$(in_use)
	foreread try --yes --runs 1 --state $STATE -- true
	is "$(in_use)" = "$before"

	foreread forget --state $STATE /mnt/secret
	is "$(grep -rl secret $STATE)" = ""
	[[ $(stored) != *secret* && $(in_use) != "$before" ]]
	eventually is_recording
	cmp "$MODEL" $STATE/model
}

# contained SECONDS: reads $TREE as /srv, in a child and by itself, and lives on for that long.
contained() {
	unshare -m sh -c "mount --bind $TREE /srv && sleep $1 && files read /srv/[01]* &&
		for file in /srv/[01]*; do : <\$file; done && sleep $1"
}

@test "a rule for a mount holds where a container has mounted it" {
	serve 'exclude_mount = /mnt'
	contained 0.2
	contained 0
	stop
	[[ $(stored) == *libc* && $(stored) != */srv/* ]]

	serve "include_mount = $DISK"
	contained 0.2
	stop
	[[ $(stored) == */srv/15* ]]
}

@test "a rule for a mount holds in a brief container inside another" {
	serve 'exclude_mount = /mnt'
	unshare -m bash -ec "mount -t tmpfs root /media; cd /media; mkdir -p usr proc srv image .$TREE
		ln -s usr/{bin,lib,lib64} .; mount --bind /etc image
		for dir in /usr /proc $TREE; do mount --rbind \$dir .\$dir; done
		exec chroot . sh -ec 'sleep 0.2; cat /image/shells >/copy; unshare -m --propagation unchanged \\
			sh -ec \"mount -n --bind $TREE /srv; files read /srv/[01]*; echo >/done\"
			sleep 0.2; test -e /done'"
	stop
	[[ $(stored) == */image/shells* && $(stored) != */srv/* ]]
}

@test "try shows the gain, evicts only the command's files, and restores the module" {
	before=$(in_use)
	files read "${FILES[@]}"
	# The guest's own disk is not in virtual time, so no page of the program's may come from there.
	mkdir -p /tmp/program
	ldd "$(command -v files)" | grep -o '/[^ ]*' | xargs cp -t /tmp/program "$(command -v files)"
	run foreread try --yes -- /tmp/program/ld-* --library-path /tmp/program /tmp/program/files \
		read "$TREE"/{00..15}
	echo "$output"
	is "$(awk '/with a model/ { print $NF + 0 }' <<<"$output")" -ge 70
	caches $((2 * PAGES)) "$TREE"/sub/{a,b}
	is "$(in_use)" = "$before"

	# The fourth run is the one with a model of its own.
	echo 0 >"$SYSFS/enabled"
	before=$(in_use)
	# shellcheck disable=SC2016 # for the inner shell
	run foreread try --yes --runs 1 -- \
		sh -c 'echo >>/mnt/count; [ $(wc -l </mnt/count) != 4 ] || kill -INT $PPID'
	is "$status $(wc -l </mnt/count) $(in_use)" = "130 4 $before"
}
