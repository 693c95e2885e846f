/* SPDX-License-Identifier: GPL-2.0 */
/* What a method would have fetched during a run, and how good that was. */
#ifndef FR_REPLAY_H
#define FR_REPLAY_H

#include "core/predict.h"
#include "trace/run.h"

/* A name is fetched when @after first touches have happened.  A log has each name once. */
struct fr_fetch {
	u32 name;
	u32 after;
	u32 blocks;
	s32 logit;
};

struct fr_replay {
	const struct fr_model *model;
	struct fr_names *names;
	struct fr_outlook outlook;
	GArray *history;	/* u32 files of the training runs, FR_NO_FILE after each */
	GArray **places;	/* for each file, where in @history */
	u32 nr_runs;

	/* The run at hand. */
	const struct fr_run *run;
	GArray *log;
	GHashTable *fetched;	/* name -> place in @log */
	u32 now;
};

struct fr_replay *fr_replay_new(const struct fr_model *model, struct fr_names *names);
void fr_replay_free(struct fr_replay *replay);

/* Logs @path, unless the run has touched it or it is logged already.  Returns whether it did. */
bool fr_replay_fetch(struct fr_replay *replay, struct fr_name path, u32 blocks, s32 logit);

typedef void fr_method_fn(struct fr_replay *replay);

/* The module's own predictor: as it is, and with one of its two scores alone. */
fr_method_fn fr_method_model, fr_method_table, fr_method_gru;
/* The baselines. */
fr_method_fn fr_method_lru, fr_method_static, fr_method_list, fr_method_ppm;

constexpr int FR_LEADS = 4;
constexpr int FR_CACHE_SIZES = 10;

static inline u32 fr_lead(u32 i)
{
	return 1U << (2 * i);
}

static inline u32 fr_cache_size(u32 i)
{
	return 50 * (i + 1);
}

/* Fetches whose stated chance of use lies in one tenth.  The first band has all below a half. */
constexpr int FR_BANDS = 6;

struct fr_band {
	u64 files, files_used;
	double chances;		/* summed */
};

struct fr_tally {
	u64 touches;
	u64 covered[FR_LEADS];
	u64 files, files_used;
	u64 blocks, blocks_used;
	u64 opens;
	u64 hits[FR_CACHE_SIZES];
	struct fr_band bands[FR_BANDS];
};

/* Plays @run under @method, and adds the result to @tally. */
void fr_replay_run(struct fr_replay *replay, const struct fr_run *run, fr_method_fn *method,
		   struct fr_tally *tally);

#endif
