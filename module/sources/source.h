/* SPDX-License-Identifier: GPL-2.0 */
/* A source turns triggers into guesses.  Each is one file, and one row of fr_sources[]. */
#ifndef FR_SOURCE_H
#define FR_SOURCE_H

#include "fetch/governor.h"
#include "sources/store.h"

struct address_space;

/**
 * struct fr_trigger - a first touch, a miss or a listing, on its way through the sources
 * @touch: what happened
 * @miss: where in the file, unless it is a first touch
 * @actor: to whom
 * @mount: where; only ever compared
 * @is_dir: it is a listing, which counts as missed if the task has waited since its last
 * @clock: of the task
 * @spent: see fr_loops_opened()
 * @outlook: how far to look for that user
 * @stock: the models in use
 * @loaded: the one of them that is asked, which knows the name if any does; or NULL
 * @notes: turned to the touch's domain
 * @served: a source is ahead of this process already, and needs no other's help
 * @no_siblings: they are of no use, as when the process opens files and does not read them
 * @thrashing: each page that is wasted pushes out one that the cgroup needs
 * @fresh: the touch is not served, and is no repeat
 * @known: a source has recorded this file
 */
struct fr_trigger {
	struct fr_touch touch;
	struct fr_miss miss;
	struct fr_actor *actor;
	const struct vfsmount *mount;
	bool is_dir;
	struct fr_clock clock;
	u64 spent;
	struct fr_outlook outlook;
	const struct fr_stock *stock;
	struct fr_loaded *loaded;
	struct fr_notes *notes;
	bool served;
	bool no_siblings;
	bool thrashing;
	bool fresh;
	bool known;
};

/**
 * struct fr_marker - a reader's arrival at the folio that asks for the next window
 * @mapping: the file's cache
 * @index: of the folio
 * @stock: the most pages that the kernel would now read
 * @waited: the folio's data has not come yet
 */
struct fr_marker {
	struct address_space *mapping;
	pgoff_t index;
	unsigned long stock;
	bool waited;
};

struct fr_window {
	pgoff_t start;
	unsigned long pages;
};

/**
 * struct fr_source - a kind of guess; each function is optional
 * @name: in debugfs
 * @survey: says what it knows of the process, before any source guesses
 * @touched: guesses from a first touch; like @survey, for the pipeline's work item alone
 * @strayed: hears of each miss, and says whether to make it a trigger; never sleeps
 * @missed: guesses from such a trigger, in the pipeline's work item
 * @waited: the current task waits at a marker, and gets a stock window; never sleeps
 * @listed: guesses from a listing, in the pipeline's work item
 * @reached: what the current task should read next, or no pages; never sleeps
 * @show: prints counters of its own
 * @init: comes before any trigger
 * @exit: comes once no trigger can
 * @tally: its counters
 */
struct fr_source {
	const char *name;
	void (*survey)(struct fr_trigger *trigger);
	void (*touched)(struct fr_trigger *trigger);
	bool (*strayed)(const struct fr_miss *miss);
	void (*missed)(struct fr_trigger *trigger);
	void (*waited)(const struct fr_marker *marker);
	void (*listed)(struct fr_trigger *trigger);
	struct fr_window (*reached)(const struct fr_marker *marker);
	void (*show)(struct seq_file *out);
	void (*init)(void);
	void (*exit)(void);
	struct fr_tally tally;
};

extern struct fr_source fr_model_source, fr_sibling_source, fr_sweep_source, fr_stream_source;
extern struct fr_source fr_region_source, fr_crawl_source, fr_set_source, fr_cousin_source;

#endif
