#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# accuracy.sh FOLDER [SPLIT]: evaluate on the corpus, into FOLDER/accuracy.jsonl.
# shellcheck source=tests/bench/lib.sh
. "$(dirname "$0")/lib.sh"

out=$1 split=${2:-test}
corpus=$(FOREREAD=$BIN/foreread tests/corpus/build.sh)

# evaluate VARIANT KIND TRACE...
evaluate() {
	"$BIN/foreread" eval --json "$out/corpus" "${@:3}" |
		jq -c --arg variant "$1" --arg kind "$2" '{$variant, $kind} + .'
}

variant() {
	local kind
	"$BIN/foreread" train -o "$out/corpus" "${@:2}" "$corpus"/train/*/*.trace
	for kind in repeated mix usage project concurrent; do
		evaluate "$1" $kind "$corpus/$split/$kind"/*.trace
	done
}

# The workloads that the concurrent runs consist of, one at a time.
parts_alone() {
	local three name command traces=()
	for three in $(workload_names "$split" concurrent); do
		command=$(workload_command "$three")
		for name in $(workload_names "$split"); do
			[[ $command != *"$(workload_command "$name") &"* ]] ||
				traces+=("$corpus/$split"/*/"$name.trace")
		done
	done
	evaluate default alone "${traces[@]}"
}

{
	variant "no skip-gram" --no-skip-gram
	variant default
	parts_alone
	# As the paper: ten builds to train on, ten others to test, a model for each N.
	for window in $(seq 50 50 500); do
		"$BIN/foreread" train -o "$out/corpus" --preset paper --window "$window" \
			"$corpus"/train/*/build-*.trace
		evaluate "paper $window" project "$corpus/$split"/project/*.trace
	done
} >"$out/accuracy.jsonl"
rm "$out/corpus"
