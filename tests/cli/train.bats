#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0
# foreread train, eval and inspect.

load traces

@test "one recording is enough" {
	library a 300 | trace a
	"$FOREREAD" train -o model a.trace
	(($(figure model a.trace model '.coverage["1"]') >= 99))
	(($(figure model a.trace model '.coverage["16"]') >= 90))
	(($(figure model a.trace model .precision_files) == 100))
}

@test "eval sets the stated chances beside what was used, and expects less stall of a run that fits" {
	library a 300 | trace a
	library a 30 | trace stops
	"$FOREREAD" train -o model a.trace
	"$FOREREAD" eval --json model a.trace | jq -e '.expected_stall < 0.1 and
		([.calibration[].files] | add) == .methods.model.files_fetched and
		all(.calibration[]; .stated > 0.5 and .stated < 1 and .used == 1)'
	"$FOREREAD" eval --json model stops.trace |
		jq -e '.expected_stall > 0.5 and any(.calibration[]; .used < .stated)'
	"$FOREREAD" eval model a.trace | grep '^expected stall'
}

@test "a trace is not overwritten when the model's name is forgotten" {
	for name in a b; do library $name 20 | trace $name; done
	cp a.trace before
	run "$FOREREAD" train -o ./?.trace
	[[ $status == 1 && $output == *"a.trace is a trace"* ]]
	cmp a.trace before
}

@test "a new mix of known libraries is predicted, and list replay wastes more" {
	for name in a b c d; do
		{ library python 20 && library $name 150; } | trace $name
	done
	{ library python 20 && library d 150 && library b 150; } | trace mix
	"$FOREREAD" train -o model ./?.trace
	(($(figure model mix.trace model '.coverage["1"]') >= 97))
	(($(figure model mix.trace model .precision_files) >= 95))
	(($(figure model mix.trace 'list replay' .precision_files) == 51))
	(($(figure model mix.trace 'static list' '.coverage["1"]') == 6))
	(($(figure model mix.trace PPM '.coverage["1"]') >= 97))
}

@test "the GRU knows from further back what the table cannot" {
	for name in a b; do
		{ library "before-$name" 10 && library shared 5 && library "after-$name" 60; } |
			trace $name
	done
	"$FOREREAD" train -o model a.trace a.trace a.trace b.trace
	(($(figure model b.trace 'table alone' .precision_files) < 80))
	(($(figure model b.trace model .precision_files) == 100))
	(($(figure model b.trace model '.coverage["1"]') >= 95))
}

@test "a moved tree is predicted where it now is" {
	library a 200 | trace a
	library a 200 | sed 's|^/lib|/home/me/venv|' | trace moved
	"$FOREREAD" train -o model a.trace
	(($(figure model moved.trace model '.coverage["1"]') >= 98))
	(($(figure model moved.trace model .precision_files) == 100))
	(($(figure model moved.trace PPM '.coverage["1"]') == 0))
}

@test "the same seed gives the same model, which is private" {
	library a 50 | trace a
	"$FOREREAD" train -o one a.trace
	"$FOREREAD" train -o two a.trace
	"$FOREREAD" train --seed 2 -o other a.trace
	cmp one two
	run ! cmp -s one other
	[[ $(stat -c %a one) == 600 ]]
}

@test "the paper's preset trains a model that predicts" {
	library a 100 | trace a
	"$FOREREAD" train --preset Paper --window 50 --walk "$BATS_TEST_DIRNAME" -o model a.trace
	"$FOREREAD" inspect model | grep 'paper preset'
	(($(figure model a.trace model '.coverage["1"]') >= 50))
	(($(figure model a.trace model '.hit_rate["100"]') > $(figure model a.trace LRU '.hit_rate["100"]')))
}

@test "inspect shows guesses and neighbours, with names escaped" {
	{ library a 30 && printf '%s\n' '/lib/odd/\33[31m\n\377' && library b 30; } | trace a
	"$FOREREAD" train -o model a.trace
	"$FOREREAD" inspect a.trace | grep 'first touches  61 files'
	"$FOREREAD" inspect --list a.trace | grep -F '/lib/odd/\x1b[31m\x0a\xff'
	"$FOREREAD" inspect --after /lib/a/30.py model | sed -n 2p |
		grep -E '^ 0\.[6-9].* 1  read +/lib/odd/\\x1b'
	[[ $("$FOREREAD" inspect --near /lib/b/1.py model | sed -n 2p) == */lib/b/* ]]
	"$FOREREAD" inspect --near a model | grep -w b
	refused 'does not know /lib/c' inspect --after /lib/c model
}

@test "each verb has help, and says what it expected" {
	for verb in record import train load status eval inspect; do
		"$FOREREAD" $verb --help | grep "foreread $verb"
		refused "see 'foreread $verb --help'" $verb --no-such-option
	done
	refused 'unknown verb' nothing
	refused 'expected -o MODEL' train a.trace
	refused 'takes 1 to' train --epochs -1 -o model a.trace
}

@test "a missing, empty, cut or wrong file gets one line, and the output stays" {
	library a 50 | trace a
	"$FOREREAD" train -o model a.trace
	cp model before
	: >empty
	echo text >text
	head -c 20 a.trace >cut.trace
	head -c 5000 model >cut.model
	{ cat model && echo; } >long.model
	{ head -c 9000 model && echo -n XX && tail -c +9003 model; } >bad.model

	refused 'No such file' train -o model missing
	refused 'empty' train -o model empty
	refused 'not a trace' train -o model text
	refused 'cut short' train -o model cut.trace
	refused 'this is a model' train -o other model
	refused 'Is a directory' train -o model .
	refused 'also an input' train -o a.trace a.trace
	refused 'not a regular file' train -o /dev/null a.trace
	refused 'cannot write in' train -o missing/model a.trace
	cmp model before

	refused 'No such file' load missing
	refused 'empty' load empty
	refused 'not a model' load text
	refused 'this is a trace' load a.trace
	refused 'cut short' load cut.model
	refused 'data follows' load long.model
	refused 'checksum' eval bad.model a.trace
}

@test "files of every released format still open, and mean the same" {
	for trace in "$BATS_TEST_DIRNAME"/../formats/*.trace; do
		zstd -dc "${trace%.trace}.model.zst" >model
		{
			"$FOREREAD" inspect --list "$trace"
			"$FOREREAD" inspect --list model
		} | diff - "${trace%.trace}.txt"
		"$FOREREAD" inspect "$trace" | grep -w whole
		(($(figure model "$trace" model '.coverage["1"]') >= 80))
	done
}
