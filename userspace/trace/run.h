/* SPDX-License-Identifier: GPL-2.0 */
/* A trace boiled down to what the module would have seen on a cold cache. */
#ifndef FR_RUN_H
#define FR_RUN_H

#include "trace/reader.h"
#include "util/names.h"

/* Distinct names of all kinds, over all the traces that are read together. */
constexpr int FR_MAX_NAMES = 4000000;

struct fr_span {
	u32 first;
	u32 end;
	u32 order;		/* lower was used earlier */
};

/* The first open to read a file that the run has not written. */
struct fr_first {
	u32 name;
	u32 process;
	u32 lookups_end;	/* how many of the run's lookups came before it */
	u32 tidy_at;
	u64 size;
	GArray *spans;		/* of blocks: sorted and not overlapping, or NULL */
};

struct fr_run {
	struct fr_trace_summary summary;
	GArray *touches;	/* struct fr_first */
	GHashTable *positions;	/* name -> place in touches */
	GArray *lookups;	/* u32 name, maybe with FR_LOOKUP_DIR; each once */
	GArray *parents;	/* u32 for each process, or U32_MAX */
	GHashTable *listings;	/* name of a directory -> GArray of struct fr_entry */
	GArray *opens;		/* u32 name, of each open to read; may be NULL */
};

struct fr_entry {
	u32 name;
	u32 blocks;		/* 0 if not known */
};

[[nodiscard]]
struct fr_run *fr_run_read(const char *path, struct fr_names *names, bool keep_opens,
			   GError **error);
/* Of the module's @records, up to the limit on names.  Its summary has only the flags. */
struct fr_run *fr_run_of(const GByteArray *records, struct fr_names *names);
void fr_run_free(struct fr_run *run);

/* Says so, on standard error, if the trace was cut short or lost records. */
void fr_run_warn(const struct fr_run *run, const char *path);

static inline const struct fr_first *fr_run_touch(const struct fr_run *run, u32 position)
{
	return &g_array_index(run->touches, struct fr_first, position);
}

static inline u32 fr_run_parent(const struct fr_run *run, u32 process)
{
	return g_array_index(run->parents, u32, process);
}

/* How much of the file was used, or its size if the trace has no ranges. */
u64 fr_run_bytes(const struct fr_run *run, const struct fr_first *touch);

/* The files that lay beside @path before the run, or NULL if that is not known. */
const GArray *fr_run_siblings(const struct fr_run *run, struct fr_names *names,
			      struct fr_name path);

static inline u32 fr_blocks_in(u64 bytes)
{
	return (u32)MIN((bytes >> FR_BLOCK_SHIFT) + !!(bytes % (1 << FR_BLOCK_SHIFT)), S32_MAX);
}

/* Spans in different cells of this many blocks stay apart, and so keep their order of use. */
constexpr u32 FR_SPAN_CELL = 512;

/* Sorts @spans, and joins those in one @cell that no more than @gap blocks divide. */
void fr_spans_join(GArray *spans, u32 gap, u32 cell);

#endif
