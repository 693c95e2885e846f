#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0
# The service's configuration file, as people save it.

# check TEXT: as printf's %b reads it.
check() {
	printf %b "$1" >"$BATS_TEST_TMPDIR/conf"
	run "$FOREREAD" learn --check --config "$BATS_TEST_TMPDIR/conf"
}

@test "the shipped file states the defaults, and its examples are right" {
	local shipped=$BATS_TEST_DIRNAME/../../userspace/dist/foreread.conf defaults
	check "$(<"$shipped")"
	defaults=$output
	check "$(sed 's/^#\([a-z]\)/\1/' "$shipped")"
	[[ $status == 0 && $output == *"$defaults"$'\nexclude = /home\n'* ]]
}

@test "line ends, case, spaces, quotes and comments make no difference" {
	check '\xef\xbb\xbfQUOTA=1.5 GiB\r\n\r\n\tForget : 2 Weeks # why\r\noverhead 0.5 %\r\n'
	[[ $output == $'quota = 1536M\nforget = 14d\noverhead = 0.5%' ]]
	check '; note\rExclude-Mount = NFS\rexclude = "/a #1/"  # b\rexclude=/c#d'
	[[ $output == *$'\nexclude = /a #1\nexclude = /c#d\nexclude_mount = NFS' ]]
}

@test "a path is kept whole in any script, and also with its links resolved" {
	check 'exclude = /данных # Åsa\nexclude = //voilà/光 ; why'
	[[ $output == *$'\nexclude = /данных\nexclude = /voilà/光' ]]
	ln -s /usr/share "$BATS_TEST_TMPDIR/link"
	check "exclude = $BATS_TEST_TMPDIR/link"
	[[ $output == *$'/link\nexclude = /usr/share' ]]
}

@test "a wrong line is reported with its number" {
	for line in 'quota = 64' 'quota = -1G' 'quota = nan M' 'quota = 1,5G' 'quota = 5 k kb' \
		'forget = 30' 'overhead = 0%' 'exclude = home' 'exclude = /a, /b' 'exclude = /a /b' \
		'exclude = "/a" "/b"' 'exclude = /a,' 'exclude = /a/{b,c}' 'exclude = /a\xc2\xa0' \
		'exclude =' 'exclude_mount = nfs, xfs' 'exclude_mount =' 'qouta = 64M' '[main]' quota; do
		check "# comment\r\n\r\n$line\r\n"
		echo "$line: $output"
		[[ $status == 2 && $output == *"/conf:3: "* ]]
	done
}

@test "a mount rule that fits nothing draws a warning" {
	check 'exclude_mount = nsf\nexclude_mount = proc'
	[[ $status == 0 && $output == *"'nsf' fits no mount"* && $output != *"'proc' fits"* ]]
}

@test "a file that is missing or not text is refused" {
	check '\xff\xfeq\0u\0'
	[[ $status == 2 && $output == *UTF-8* ]]
	run "$FOREREAD" learn --check --config "$BATS_TEST_TMPDIR/none"
	[[ $status == 2 ]]
}
