# SPDX-License-Identifier: GPL-2.0
# Each function takes the rows of one results file, and gives lines of Markdown.

def line: "| " + (map(. // "-" | tostring) | join(" | ")) + " |";

def table($title; $head; body):
	[body] | select(length > 0) |
	"\n### \($title)\n", ($head | line), ($head | map("---") | line), (.[] | line);

def tenth: . * 10 | round / 10;
def percent: if . then . * 100 | tenth else null end;
def mib: . / 1048576 | tenth;

def plain($title): (.[0] | keys_unsorted) as $head | table($title; $head; .[] | [.[$head[]]]);

def gru: table("One GRU step with 64 scores"; ["engine", "ns", "portable, ns", "ratio"];
	.[] | [.engine, .ns, .portable_ns, (.portable_ns / .ns | tenth)]);

def scores: [.coverage["1"], .coverage["16"], .precision_files, .precision_bytes] | map(percent);

def accuracy: table("Coverage / at lead 16 / precision in files / in bytes, %";
	["run", "model", "PPM", "list replay", "static list"];
	.[] | select(.variant == "default") |
	[.kind, (.methods | .model, .PPM, .["list replay"], .["static list"] | scores | join(" / "))]);

def ablation: INDEX("\(.variant) \(.kind)") as $all |
	table("The same, with a part left out";
	["run", "model", "table alone", "GRU alone", "no skip-gram"];
	.[] | select(.variant == "no skip-gram") | . as $without | $all["default \(.kind)"].methods |
	[$without.kind,
	 (.model, .["table alone"], .["GRU alone"], $without.methods.model | scores | join(" / "))]);

def calibration: table("Expected stall, and the share of files used by their stated chance, %";
	["run", "expected stall", "stated: used"];
	.[] | select(.variant == "default") |
	[.kind, (.expected_stall | percent),
	 (.calibration | map("\(.stated | percent): \(.used | percent)") | join(", "))]);

def published: [13, 21, 26, 42, 53, 66, 77, 74, 70, 67];

def hit_rates: INDEX("\(.variant) \(.kind)") as $all | select($all["paper 50 project"]) |
	range(10) | . as $i | (50 * (. + 1) | tostring) as $n |
	[$n, published[$i],
	 (($all["paper \($n) project"].methods.model, ($all["default project"].methods | .model, .LRU)) |
	  .hit_rate[$n] | percent)];

def paper: table("Hit rate of all opens in ten new builds, %";
	["N", "published", "paper preset", "default model", "LRU"]; hit_rates);

def paper_points: hit_rates | @tsv;

def cells: group_by([.storage, .workload])[] | INDEX(.method);
def place: first(.[]) | .storage, .workload;
def rivals: "cold", "vmtouch", "list", "table", "no-model", "foreread", "oracle";

def times: table("Time in ms, and in brackets the stall";
	["storage", "workload", rivals, "warm", "foreread / oracle"];
	cells | select((.foreread or .["no-model"]) and .warm) | .warm.ms as $warm |
	[place, (.[rivals] | if . then "\(.ms | round) (\(.ms - $warm | round))" else null end),
	 ($warm | round), (if .oracle and .foreread then .foreread.ms / .oracle.ms * 100 | round / 100 else null end)]);

def traffic: table("MiB read / requests / ms of CPU"; ["storage", "workload", rivals];
	cells | select(.foreread or .["no-model"]) |
	[place, (.[rivals] | if . then "\(.bytes | mib) / \(.requests) / \(.cpu_ms)" else null end)]);

def first_reads: table("Time in ms / mean time to open and read a file for the first time, in ms";
	["storage", "workload", "cold", "foreread", "oracle"];
	cells | select(.foreread.first_read_us) |
	[place, (.["cold", "foreread", "oracle"] |
	 if . then "\(.ms | round) / \(.first_read_us / 10 | round / 100)" else null end)]);

def overhead: table("What a warm run costs more, %";
	["storage", "workload", "warm, ms", "no model", "with a model", "while recording"];
	cells | select(.warm and (.["no-model-warm"] or .["foreread-warm"])) | .warm.ms as $warm |
	[place, ($warm | round),
	 (.["no-model-warm", "foreread-warm", "record-warm"] | if . then .ms / $warm - 1 | percent else null end)]);

# Workloads that no training run repeats, summed, where all the rivals were measured.
def stall_points:
	[cells | select(.cold and .warm and .list and .oracle and .foreread) |
	 select(.cold.workload | test("-(again|anew)$") | not) | select(.cold.storage | test("^nfs|^gluster") | not)] |
	group_by(.cold.storage)[] |
	def stall($method): map(.[$method].ms - .warm.ms) | add;
	[.[0].cold.storage, (stall("list", "foreread", "oracle") as $one | 100 * $one / stall("cold"))] |
	@tsv;

def streams: ["128", "1024", "4096", "15360", "foreread"] as $settings |
	table("Sequential readers by read_ahead_kb: MiB/s, and in brackets MiB read";
	["kernel", "storage", "reader"] + $settings;
	group_by([.kernel, .storage, .reader])[] | [(.[0] | .kernel, .storage, .reader),
	 (INDEX(.setting)[$settings[]] |
	  if . then "\(.kib_per_s | map(. / 1024 | round) | join(" + ")) (\(.bytes | mib))" else null end)]);

def estimates: table("Time saved in ms: measured / by time_saved_ns";
	["storage", "workload", "no-model", "foreread"];
	cells | select(.cold) | .cold.ms as $cold |
	[place, (.["no-model", "foreread"] |
		 if . then "\($cold - .ms | round) / \((.counters.time_saved_ns // 0) / 1e6 | round)"
		 else null end)]);

def hostile_bound($stock): if $stock.job == "bystander" then $stock.us * 1.1 else $stock.us * 1.05 + 2e4 end;

def hostile: table("Hostile jobs in ms; * is over the bound";
	["storage", "job", "stock", "none", "unrelated", "misleading"];
	group_by([.storage, .job])[] | INDEX(.model) | .stock as $stock |
	[($stock | .storage, .job),
	 (.["stock", "none", "unrelated", "misleading"] |
	  if not then null elif .us | not then "failed" else
		"\(.us / 1000 | tenth)\(if $stock.us and .us > hostile_bound($stock) then " *" else "" end)"
	  end)]);
