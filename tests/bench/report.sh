#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# report.sh FOLDER: print the figures there as Markdown tables, and draw them as SVG.
# shellcheck source=tests/vm/lib.sh
. "$(dirname "$0")/../vm/lib.sh"

HERE=$TOP/tests/bench
cd "$1"

# rows FILE FUNCTION: the output of that function of report.jq, if FILE has figures.
rows() {
	[[ ! -s $1.jsonl ]] || jq -rs -L "$HERE" "include \"report\"; $2" "$1.jsonl"
}

rows gru gru
rows accuracy 'accuracy, ablation, calibration, paper'
rows scale 'plain("Training")'
rows costs 'plain("Loading, and an open and close")'
rows results 'times, first_reads, traffic, estimates, overhead'
rows large 'times, traffic, overhead'
rows loop 'plain("A loop over twice the memory")'
rows streams streams
rows hostile hostile

for plot in results:stall accuracy:paper; do
	rows "${plot%:*}" "${plot#*:}_points" >points
	[[ ! -s points ]] || gnuplot "$HERE/${plot#*:}.gnuplot" >"${plot#*:}.svg"
done
rm points
