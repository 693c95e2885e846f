#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0
# foreread import, on logs that strace writes here and now.
# shellcheck disable=SC2154 # bats sets $stderr

bats_require_minimum_version 1.5.0

setup() {
	cd -P "$BATS_TEST_TMPDIR" || return
	mkdir folder
	echo text >'folder/a "b" <é>'
	cat >job <<-'EOF'
		cd folder
		printf 'no line end' >&2
		for i in 1 2 3; do cat a* missing & done
		wait
		: >made
		find . -name none
	EOF
}

# records TRACE: "TYPE SIZE NAME" for each record that has a name.
records() {
	tail -c +17 "$1" | zstd -dc | perl -0777 -ne '
		my @types = qw(- fork read write dir lookup range entry);
		while (length) {
			my $record = substr $_, 0, unpack("S"), "";
			my ($type, $size, $name) = unpack "x2 S x20 Q Z*", $record;
			print "$types[$type] $size $name\n" if $name;
		}'
}

# shows_job OPTION...: import "log", and find in it what the job did.
shows_job() {
	run -0 "$FOREREAD" import -o trace "$@" log
	[[ ! $output ]]
	records trace >found
	(($(grep -c "^read [05] $PWD/folder/a \"b\" <é>$" found) == 3))
	(($(grep -cxF "lookup 0 $PWD/folder/missing" found) == 3))
	grep -xF "write 0 $PWD/folder/made" found
}

# refused WORDS ARGUMENT...: one line with these words, and no file.
refused() {
	run -1 --separate-stderr "$FOREREAD" import -o trace "${@:2}"
	[[ $stderr == *"$1"* && $stderr != *$'\n'* ]]
	[[ $(echo trace*) == 'trace*' ]]
}

@test "the recommended options" {
	strace -f -y -ttt --seccomp-bpf -e trace=%file,%process -o log sh job
	shows_job
}

@test "other options, into a file" {
	for options in '-y' '-yy -tt -T' '-r -xx' '-t -i -v -s 4096' '-qq -C'; do
		# shellcheck disable=SC2086 # several options
		strace -f $options -o log sh job
		shows_job --cwd .
	done
}

@test "standard error, with the program's own mixed in" {
	for options in '-y' '-q -tt'; do
		# shellcheck disable=SC2086 # several options
		strace -f $options sh -c 'exec 2>/dev/null; . ./job' 2>log
		shows_job --cwd .
	done
	strace -f -y sh -c 'printf half >&2; cat missing; cat job' 2>log
	"$FOREREAD" import -o trace log
	records trace | grep -x "read [0-9]* $PWD/job"
}

@test "standard input and CRLF give the same trace" {
	strace -f -y -o log sh job
	"$FOREREAD" import -o trace log
	sed 's/$/\r/' log | "$FOREREAD" import -o piped -
	cmp trace piped
}

@test "so do indented lines, and those that a CI system has dated" {
	strace -f -y -ttt -o log sh job
	"$FOREREAD" import -o trace log
	for prefix in '  ' '2027-01-02T12:00:00.1234567Z '; do
		sed "s/^/$prefix/" log | "$FOREREAD" import -o piped -
		cmp trace piped
	done
}

@test "whole seconds of -r are not taken for pids" {
	printf '%6d open("/%s", O_RDONLY) = 3\n' 0 a 1 b 12 c >log
	run -0 "$FOREREAD" import -o trace log
	[[ ! $output ]]
	"$FOREREAD" inspect trace | grep -E '^processes +1$'
}

@test "a log that was cut short" {
	strace -f -y -o log sh job
	truncate -s -100 log
	shows_job
}

@test "a log without forks is imported with a warning" {
	strace -f -y -e trace=openat -o log sh job
	run -0 "$FOREREAD" import -o trace log
	[[ $output == *%process* ]]
}

@test "--root adds links, sizes, interpreters and entries, from inside the root only" {
	mkdir -p root/usr/{bin,lib/folder}
	ln -s /usr/bin root/bin
	ln -s ../../../../job root/usr/lib/escape
	printf '#! /bin/shell -e\n' >root/usr/bin/script
	printf 12 >root/usr/bin/shell
	printf 1 >root/usr/lib/data
	cat >log <<-'EOF'
		execve("/bin/script", ["script"], NULL) = 0
		open("/bin/../lib/data", O_RDONLY) = 3
		open("/usr/lib/folder", O_RDONLY) = 3
		open("/usr/lib/escape", O_RDONLY) = 3
		open("/bin/new", O_WRONLY|O_CREAT, 0666) = 3
	EOF
	"$FOREREAD" import --root root -o trace log
	diff - <(records trace) <<-'EOF'
		lookup 0 /bin/script
		read 17 /usr/bin/script
		entry 17 /usr/bin/script
		entry 2 /usr/bin/shell
		lookup 0 /bin/shell
		read 2 /usr/bin/shell
		lookup 0 /lib/data
		read 1 /usr/lib/data
		entry 1 /usr/lib/data
		dir 0 /usr/lib/folder
		read 0 /usr/lib/escape
		lookup 0 /bin/new
		write 0 /usr/bin/new
	EOF
}

@test "--root / finds the ELF loader" {
	strace -f -y -o log true
	"$FOREREAD" import --root / -o trace log
	records trace | grep '^read [1-9].*/ld-.*\.so'
}

@test "a directory of more than 2048 has no entries" {
	touch folder/{2..2048}
	echo 'open("/2", O_RDONLY) = 3' >log
	"$FOREREAD" import --root folder -o trace log
	(($(records trace | grep -c ^entry) == 2048))
	touch folder/2049
	"$FOREREAD" import --root folder -o trace log
	[[ $(records trace) == 'read 0 /2' ]]
}

@test "a log that lacks something names the option" {
	strace -y -o log sh job
	refused 'with -f' log
	strace -f -o log cat job
	refused '-y, or give --cwd' log
	strace -f -e trace=read -o log true
	refused '-e trace=' log
	strace -f -c -o log true
	refused 'without -c' log
}

@test "files of the wrong kind" {
	refused 'No such file' absent
	refused 'Is a directory' folder
	refused empty /dev/null
	refused 'not an strace log' job
	strace -f -y -o log true
	gzip -k log
	refused unpacked log.gz
	"$FOREREAD" import -o whole log
	refused 'a trace already' whole
	refused 'as --root' --root absent log
	refused 'none of its files' --root folder log
}

@test "a failure leaves the old output, and the log is never overwritten" {
	echo old >trace
	run -1 "$FOREREAD" import -o trace job
	[[ $(<trace) == old ]]
	strace -f -y -o log true
	run -1 "$FOREREAD" import -o log log
	[[ $output == *'also an input'* ]]
	run -2 "$FOREREAD" import log
}
