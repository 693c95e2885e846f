// SPDX-License-Identifier: GPL-2.0
/* Fetches the likely siblings of a file that was never recorded. */
#include "base/params.h"
#include "core/sibling.h"
#include "fetch/fetch.h"
#include "fetch/listing.h"
#include "fetch/queue.h"
#include "sources/source.h"

/* So many bytes of a directory hold too many names for one touch to speak for any. */
#define UNTRAINED_SIZE	4096ULL
#define TRAINED_SIZE	(4 * UNTRAINED_SIZE)

struct scan_job {
	struct fr_job job;
	struct fr_scan scan;
	s32 threshold;
	struct fr_scorer scorer;
};

static bool score(struct fr_job *job, struct fr_name path, u32 files)
{
	struct scan_job *scan = container_of(job, struct scan_job, job);

	scan->scorer.scan.entries = files;
	return fr_scorer_offer(&scan->scorer, path, scan->threshold, fr_fetch_spawn, job);
}

static int run(struct fr_job *job)
{
	struct scan_job *scan = container_of(job, struct scan_job, job);
	struct fr_loaded *loaded = fr_store_get();
	int error;

	scan->scan.trigger = job->name;
	fr_scorer_init(&scan->scorer, loaded ? &loaded->model : NULL, &scan->scan);
	error = fr_listing_each(job, (scan->scan.touches + 1) * (loaded ? TRAINED_SIZE : UNTRAINED_SIZE),
				score);
	if (!error)
		fr_count(dirs_scanned);
	fr_store_put(loaded);
	return error;
}

static const struct fr_job_ops scan_ops = { .run = run };

static void touched(struct fr_trigger *trigger)
{
	struct scan_job *job;
	struct fr_scan scan;

	if (!trigger->fresh || trigger->known ||
	    !fr_scan_consider(trigger->notes, &trigger->touch, &scan) ||
	    trigger->no_siblings || !READ_ONCE(fr_params.siblings))
		return;
	job = fr_job_new(&scan_ops, sizeof(*job), scan.trigger);
	if (!job)
		return;
	job->scan = scan;
	job->threshold = trigger->outlook.threshold;
	if (fr_queue_submit(&job->job, trigger->actor, &fr_sibling_source.tally))
		fr_scan_made(trigger->notes, &trigger->touch, &scan);
}

struct fr_source fr_sibling_source = { .name = "siblings", .touched = touched };
