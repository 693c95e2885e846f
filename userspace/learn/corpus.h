/* SPDX-License-Identifier: GPL-2.0 */
/* The training runs, and the files that they touch. */
#ifndef FR_CORPUS_H
#define FR_CORPUS_H

#include "trace/run.h"

/* Over all runs; each takes about 400 bytes while training. */
constexpr int FR_MAX_TOUCHES = 3000000;

struct fr_occurrence {
	u32 run;
	u32 position;
};

struct fr_known {
	u32 name;
	GArray *occurrences;	/* in the order of the runs */
};

struct fr_corpus {
	struct fr_names *names;
	GPtrArray *runs;
	/* In order of first appearance, so that a chain of files has consecutive numbers. */
	GArray *files;		/* struct fr_known */
	GArray *file_of_name;	/* u32, one more than the file */
	u32 nr_touches;
};

struct fr_corpus *fr_corpus_new(void);
void fr_corpus_free(struct fr_corpus *corpus);

/* @run must use the names of @corpus, which owns it even if this fails. */
[[nodiscard]]
bool fr_corpus_take(struct fr_corpus *corpus, struct fr_run *run, GError **error);

/* Returns the run, which the corpus owns, or NULL. */
const struct fr_run *fr_corpus_add(struct fr_corpus *corpus, const char *path, GError **error);

static inline const struct fr_run *fr_corpus_run(const struct fr_corpus *corpus, u32 run)
{
	return g_ptr_array_index(corpus->runs, run);
}

static inline const struct fr_known *fr_corpus_file(const struct fr_corpus *corpus, u32 file)
{
	return &g_array_index(corpus->files, struct fr_known, file);
}

static inline struct fr_name fr_corpus_name(const struct fr_corpus *corpus, u32 file)
{
	return fr_names_get(corpus->names, fr_corpus_file(corpus, file)->name);
}

static inline u32 fr_corpus_file_at(const struct fr_corpus *corpus, const struct fr_run *run,
				    u32 position)
{
	return g_array_index(corpus->file_of_name, u32, fr_run_touch(run, position)->name) - 1;
}

/* Where @run touches @file, or U32_MAX. */
static inline u32 fr_corpus_position(const struct fr_corpus *corpus, const struct fr_run *run,
				     u32 file)
{
	return fr_map_get(run->positions, fr_corpus_file(corpus, file)->name);
}

/* A file's statistics come from its latest runs, which bounds their cost and forgets the old. */
constexpr int FR_RECENT_RUNS = 64;

static inline const struct fr_occurrence *fr_corpus_recent(const struct fr_corpus *corpus,
							   u32 file, u32 *count)
{
	const GArray *all = fr_corpus_file(corpus, file)->occurrences;

	*count = MIN(all->len, FR_RECENT_RUNS);
	return &g_array_index(all, struct fr_occurrence, all->len - *count);
}

#endif
