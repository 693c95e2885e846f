#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0
# Recording covers what it should, and loses nothing silently.
# shellcheck disable=SC2016 # the recorded shells expand these

bats_require_minimum_version 1.5.0
load lib

record() {
	rm -f /tmp/trace
	foreread record -o /tmp/trace -- "$@"
}

# The names in /tmp/trace that match a pattern, on one line.
recorded() {
	foreread inspect --list /tmp/trace | sed -n "s|.* KiB  \($1\)|\1|p" | paste -sd ' '
}

is_cut_short() {
	foreread inspect "$1" | grep "cut short"
	foreread inspect --list "$1" | grep -q "$TREE/00"
}

@test "a recording covers descendants across chroot and namespaces, and nobody else" {
	mkdir /mnt/usr
	mount --bind /usr /mnt/usr
	ln -s usr/lib usr/lib64 /mnt
	mkfifo /tmp/{asked,answered}
	(read -r </tmp/asked && files read "$TREE/15" && echo >/tmp/answered) 3>&- &
	record sh -ec '
		files read $TREE/00
		echo >/tmp/asked; read line </tmp/answered
		unshare --user --map-root-user --mount --pid --fork files read $TREE/01
		chroot /mnt files read /tree/02
		setsid -w files read $TREE/03'
	rm /tmp/{asked,answered}
	is "$(recorded '.*/tree/')" = "$TREE/00 $TREE/01 /tree/02 $TREE/03"
}

# bats test_tags=kasan
@test "odd and long names, and relative and dirfd opens, are recorded and fetched whole" {
	long=/mnt$(printf "/%0199d" {1..20})
	names=("/mnt/a b" $'/mnt/line\nend' $'/mnt/\e[2Jescape' $'/mnt/\xff\xfe' "$long/f"
		/mnt/in/relative /mnt/in/at/dirfd)
	mkdir -p "$long" /mnt/in/at
	files make 16 "${names[@]}"
	learn python3 -IS - "$TREE/00" "${names[@]:0:5}" <<-'EOF'
		import os, sys
		os.chdir("/mnt/in")
		for name in sys.argv[1:] + ["relative"]: open(name, "rb").read()
		os.read(os.open("dirfd", os.O_RDONLY, dir_fd=os.open("at", os.O_PATH)), 1 << 20)
	EOF
	is "$(recorded '/mnt/[^t0]')" = \
		'/mnt/a b /mnt/line\x0aend /mnt/\x1b[2Jescape /mnt/\xff\xfe /mnt/in/relative /mnt/in/at/dirfd'
	is "$(recorded /mnt/0)" = "$long/f"
	cold
	trigger
	caches $((7 * PAGES)) "${names[@]}"
}

@test "events that did not fit are reported" {
	long=/mnt$(printf "/%0199d" {1..20})
	mkdir -p "$long"
	echo >"$long/f"
	# Each open makes 8 KB of records, and the recorder is stopped.
	run -0 record bash -c 'cd $0; kill -STOP $PPID
		for i in {1..700}; do : <./f; done; kill -CONT $PPID' "$long"
	[[ $output == *"events were lost"* ]]
	foreread inspect /tmp/trace | grep -E "and [1-9][0-9]* lost"
}

@test "Ctrl-C, a killed recorder and a full disk leave a trace that says it is cut short" {
	run -130 record sh -c 'files read $TREE/00; kill -INT $PPID; exec sleep 20'
	[[ $output == *"cut short"* ]]
	is_cut_short /tmp/trace

	flushed='until foreread inspect --list $0 2>&1 | grep -q $TREE/00; do sleep 0.1; done'
	run -137 record sh -c "files read $TREE/00; $flushed; kill -KILL \$PPID" /tmp/trace
	is_cut_short /tmp/trace

	mkdir /mnt/small
	mount -t tmpfs -o size=64K small /mnt/small
	run -1 foreread record -o /mnt/small/trace -- sh -c "files read $TREE/00; $flushed
		cat /dev/zero >/mnt/small/rest; files churn 2000 /mnt; echo finished" /mnt/small/trace
	[[ $output == *finished*"No space left"*"cut short"* ]]
	is_cut_short /mnt/small/trace
}

@test "a recording holds the module, and 64 can run at once" {
	run ! record rmmod foreread
	[[ $output == *"in use"* ]]
	beside='for i in $(seq $1); do exec {fd}<$0; done; foreread record -o /tmp/trace -- files read $2'
	bash -c "$beside" "${STATS%/*}/trace" 63 "$TREE/07"
	is "$(recorded "$TREE")" = "$TREE/07"
	run ! bash -c "$beside" "${STATS%/*}/trace" 64 "$TREE/07"
	[[ $output == *busy* ]]
}

@test "--pid records a running process and its descendants, until it ends" {
	mkfifo /mnt/go
	rm -f /tmp/trace
	bash -c '(read -r </mnt/go; : <$TREE/01) & wait; files read $TREE/02' 3>&- &
	target=$!
	eventually pgrep -P $target
	foreread record --pid $target -o /tmp/trace 3>&- &
	eventually test -e /tmp/trace
	files read "$TREE/03"
	echo >/mnt/go
	wait $!
	is "$(recorded "$TREE")" = "$TREE/01 $TREE/02"
	foreread inspect --json /tmp/trace | jq -e .whole
	run -1 foreread record --pid $target -o /tmp/trace
	[[ $output == *"No such process"* ]]
}

@test "--cgroup records what runs there, for as long as a command or until Ctrl-C" {
	mkdir -p /sys/fs/cgroup/test/below
	rm -f /tmp/trace
	enter='echo 0 >/sys/fs/cgroup/test/below/cgroup.procs; files read $0'
	foreread record --cgroup test -o /tmp/trace -- sh -c "files read $TREE/00; $enter" "$TREE/01"
	is "$(recorded "$TREE")" = "$TREE/01"

	rm /tmp/trace
	foreread record --cgroup /sys/fs/cgroup/test/ -o /tmp/trace 3>&- &
	eventually test -e /tmp/trace
	sh -c "$enter" "$TREE/02"
	kill $!
	wait $!
	rmdir /sys/fs/cgroup/test/below
	is "$(recorded "$TREE")" = "$TREE/02"
	foreread inspect --json /tmp/trace | jq -e .whole
}
