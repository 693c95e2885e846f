/* SPDX-License-Identifier: GPL-2.0 */
/* Per-CPU counters.  Documentation/ABI/debugfs-foreread says what each means. */
#ifndef FR_STATS_H
#define FR_STATS_H

#include <linux/atomic.h>
#include <linux/percpu.h>

struct seq_file;

#define FR_STATS(X)						\
	X(opens_seen) X(opens_over_share) X(opens_dropped)	\
	X(first_touches) X(misses_crowded)			\
	X(inference_steps) X(inference_ns) X(predictions)	\
	X(lookups) X(dirs_listed) X(dirs_scanned) X(sweeps)	\
	X(purchases) X(files_kept) X(files_given_up)		\
	X(dirs_used) X(sets_bought) X(requests_merged)		\
	X(refused_cached) X(refused_missing) X(refused_denied)	\
	X(refused_type) X(refused_filesystem) X(refused_lease)	\
	X(refused_budget) X(refused_queue) X(refused_stale)	\
	X(refused_stuck) X(refused_too_large) X(refused_error)	\
	X(refused_price) X(refused_credit)			\
	X(streams) X(stream_backoffs)				\
	X(umounts_delayed) X(models_loaded) X(models_refused)

#define FR_STAT_MEMBER(name) u64 name;

struct fr_stats {
	FR_STATS(FR_STAT_MEMBER)
};

DECLARE_PER_CPU(struct fr_stats, fr_stats);

#define fr_count(name)		this_cpu_inc(fr_stats.name)
#define fr_count_by(name, n)	this_cpu_add(fr_stats.name, n)

enum fr_stage { FR_STAGE_FETCHED, FR_STAGE_USED, FR_STAGE_LATE, FR_STAGE_WASTED, FR_STAGES };

/* What became of one source's guesses. */
struct fr_tally {
	atomic64_t files[FR_STAGES];
	atomic64_t pages[FR_STAGES];
	atomic64_t saved;	/* nanoseconds, less the cost of what has not been used */
};

static inline void fr_tally_add(struct fr_tally *tally, enum fr_stage stage, u32 files, u64 pages)
{
	atomic64_add(files, &tally->files[stage]);
	atomic64_add((s64)pages, &tally->pages[stage]);
}

/* Adds @part to @sum, or with a @sign of -1 takes it away. */
static inline void fr_tally_sum(struct fr_tally *sum, const struct fr_tally *part, int sign)
{
	for (enum fr_stage stage = 0; stage < FR_STAGES; stage++) {
		atomic64_add(sign * atomic64_read(&part->files[stage]), &sum->files[stage]);
		atomic64_add(sign * atomic64_read(&part->pages[stage]), &sum->pages[stage]);
	}
	atomic64_add(sign * atomic64_read(&part->saved), &sum->saved);
}

/* Counts a job's result under its reason, if it is an error. */
void fr_count_refusal(int error);

void fr_stats_show(struct seq_file *out);

#endif
