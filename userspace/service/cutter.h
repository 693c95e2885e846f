/* SPDX-License-Identifier: GPL-2.0 */
/* Cuts the whole machine's records into runs, each of one command's process tree. */
#ifndef FR_CUTTER_H
#define FR_CUTTER_H

#include "service/take.h"

typedef void fr_take_fn(const struct fr_take *take, void *data);

struct fr_cutter {
	bool closed;		/* set it, and no more runs begin */
	GPtrArray *runs;	/* that are open */
	size_t bytes;		/* that they hold */
	size_t listing_bytes;

	const struct fr_filter *filter;
	fr_take_fn *fn;
	void *data;
	GHashTable *run_of_pid;
	GHashTable *listings;	/* fr_dir_key() -> GByteArray of records */
};

/* @fn gets each run that is worth keeping, once it has ended. */
struct fr_cutter *fr_cutter_new(const struct fr_filter *filter, fr_take_fn *fn, void *data);
void fr_cutter_free(struct fr_cutter *cutter);

void fr_cutter_add(struct fr_cutter *cutter, const struct fr_record *record, gint64 now);

/* Ends the runs that are over by @now.  Returns when the next will be, or FR_NEVER. */
gint64 fr_cutter_expire(struct fr_cutter *cutter, gint64 now);

#endif
