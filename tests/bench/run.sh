#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# run.sh [CELL...]: measure, keep the figures in build/bench, and print them.
#
#   gru                          one step of inference, natively
#   accuracy                     "foreread eval" on the corpus's test split
#   scale                        training on 10,000 and 100,000 files, and what those models cost
#   STORAGE[/WORKLOAD,...[/METHOD,...]]  cold runs; see storage.sh and files.sh
#   ten                          one model of ten recordings, on each of the ten
#   streams[/CELL]               sequential readers; see streams.sh
#   loop                         a workload of twice its cgroup's memory
#   hostile[/STORAGE,...[/JOB,...[/MODEL,...]]]  what wrong guesses cost; see hostile.sh
#   large/STORAGE,...[/JOB,...[/METHOD,...]]  large files, trees and data sets; see large/run.sh
#   bricks[/BUILD,...[/METHOD,...]]  builds on GlusterFS with a slow brick; see bricks.sh
#   all
#
# The model knows all the corpus's training runs; with STORAGE+own, the workloads alone.
# $KERNEL is 6.12 unless set.  A cell replaces its own earlier figures.
# shellcheck source=tests/bench/lib.sh
. "$(dirname "$0")/lib.sh"

KERNEL=${KERNEL:-6.12}
OUT=${OUT:-$TOP/build/bench}
PLAIN=cold,warm,no-model
BOUNDS=cold,warm,oracle,no-model,foreread
RIVALS=$BOUNDS,list
METHODS=$RIVALS,vmtouch,table
UNSEEN=py-mix-scrape,perl-use-role,build-figlet
AGAIN=py-science-again,build-lua-again,git-status-again,gdb-start-again,perl-dates-again
TEN=py-arrays,py-site-flask,py-highlight,py-request,py-soup,perl-class,perl-template
TEN+=,ruby-support,gdb-start,build-tinycdb-serial
QUICK=(gru accuracy "ext4-1ms/$UNSEEN,git-status-again" streams)
ALL=(
	gru accuracy scale ten loop hostile bricks streams/all
	"large/ext4-5ms,ext4-1ms,overlay-5ms,nfs4-5ms" "large/ext4-5ms/one-file,six-files,ten-times,no-room,sparse"
	"large/ext4-1ms,ext4-5ms,ext4-capped/trees/$PLAIN,no-model-warm" "large/nocto-1ms/du,git/$PLAIN"
	"large/ext4-1ms,ext4-5ms,ext4-capped/sets/$PLAIN"
	ext4-{1ms,5ms,capped}"+large/node-start,java-start/$PLAIN"
	ext4-{1ms,5ms,capped}"/ruby-use-cache/$BOUNDS"
	"ext4-1ms/$UNSEEN/$METHODS,foreread-warm,record-warm"
	"ext4-1ms/gdb-use-python,three-kinds,grep-tree/$RIVALS"
	ext4-{100us,1ms}"/cksum-shuffled/$BOUNDS"
	"ext4-1ms/$AGAIN/$BOUNDS"
	"ext4-1ms+own/grep-tree/$BOUNDS"
	"ext4-1ms+moved/py-frame,build-tinycdb/cold,warm,foreread"
	ext4-{slow,serial,capped,1ms+cgroup}"/$UNSEEN/$BOUNDS"
	"ext4-5ms/$UNSEEN/$RIVALS,vmtouch"
	{ext4-100us,{xfs,btrfs,squashfs,overlay,nfs3,nfs4,nocto}-1ms}"/$UNSEEN/$BOUNDS"
	"gluster-1ms/build-figlet,build-figlet-serial/cold,oracle,foreread"
)

# Recording all the training runs takes minutes, so their traces are kept.
recordings() {
	local name folder missing=()
	folder=$(cached recordings "$(stat -c %y "$(tests/vm/image.sh work)")" true)
	for name; do
		[[ -f $folder/$name.trace ]] || missing+=("$name")
	done
	if ((${#missing[@]})); then
		say "recording ${#missing[@]} workloads"
		record 6.12 "$folder" "${missing[@]}"
	fi
	for name; do
		echo "$folder/$name.trace"
	done
}

# prepare_rivals STORAGE WORKLOAD...: the model, and the packs of the replayers.
prepare_rivals() {
	local training traces trace
	mapfile -t training < <(workload_names train)
	[[ $1 != *+own ]] || training=("${@:2}")
	traces=$(recordings "${training[@]}")
	mapfile -t training <<<"$traces"
	train "$work" "${training[@]}"
	traces=$(recordings "${@:2}")
	for trace in $traces; do
		"$BIN/replay" list "$trace" >"$work/$(basename "$trace" .trace).pack"
	done
}

files() {
	local storage names methods workloads
	IFS=/ read -r storage names methods <<<"$1"
	IFS=, read -ra workloads <<<"${names:-$UNSEEN}"
	[[ $methods =~ ^((cold|warm|no-model|no-model-warm),?)+$ ]] || prepare_rivals "$storage" "${workloads[@]}"
	measure "$KERNEL" "$work" "$storage" "${methods:-$METHODS}" "${workloads[@]}"
}

guest() { tests/vm/run.sh -k "$KERNEL" -v -m 3G -t 14400 -s 0 -o "$work" "$@" >&2; }

cell() {
	local parts
	case $1 in
	gru) "$BIN/time-gru" >"$work/gru.jsonl" ;;
	accuracy) tests/bench/accuracy.sh "$work" ;;
	ten) files "ext4-1ms+own/$TEN/cold,warm,foreread" ;;
	scale) tests/bench/scale.sh "$work" && guest tests/bench/costs.sh ;;
	loop | hostile | streams) guest "tests/bench/$1.sh" ;;
	streams/*) guest tests/bench/streams.sh "${1#*/}" ;;
	hostile/*) IFS=/ read -ra parts <<<"${1#*/}" && guest tests/bench/hostile.sh "${parts[@]}" ;;
	bricks*) IFS=/ read -ra parts <<<"$1" && guest -m 4G -w tests/bench/bricks.sh "${parts[@]:1}" ;;
	large/*)
		IFS=/ read -ra parts <<<"${1#*/}"
		guest -m 8G -d "$(tests/bench/large/image.sh)" tests/bench/large/run.sh "${parts[@]}"
		;;
	*-*) files "$1" ;;
	*) die "unknown cell '$1'; see the top of $0" ;;
	esac
}

# What names a row is its strings, and its size where there are several.
keep() {
	local new old
	for new in "$work"/*.jsonl; do
		old=$OUT/${new##*/}
		touch "$old"
		jq -cs 'INDEX([(.[] | strings), .files] | tojson)[]' "$old" "$new" >"$work/merged"
		mv "$work/merged" "$old"
	done
}

cells=("$@")
(($#)) || cells=("${QUICK[@]}")
[[ ${1-} != all ]] || cells=("${ALL[@]}")
mkdir -p "$OUT"
build_tools
for one in "${cells[@]}"; do
	say "$one"
	work=$(mktemp -d "$OUT/cell.XXXXXX")
	cell "$one"
	keep
	rm -r "$work"
done
tests/bench/report.sh "$OUT"
