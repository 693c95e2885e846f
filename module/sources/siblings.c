// SPDX-License-Identifier: GPL-2.0
/* Fetches the likely siblings of a file that was never recorded. */
#include <linux/jiffies.h>

#include "base/params.h"
#include "core/sibling.h"
#include "fetch/fetch.h"
#include "fetch/listing.h"
#include "fetch/queue.h"
#include "sources/source.h"

struct scan_job {
	struct fr_job job;
	struct fr_scan scan;
	s32 threshold;
	struct fr_scorer scorer;
};

/* Directories that have lately proved too large, which takes reading thousands of entries. */
static u64 too_large[64];

static u64 key_of(const struct fr_actor *actor, struct fr_name path)
{
	return fr_name_hash(fr_path_dir(path), actor->domain + jiffies / (60 * HZ));
}

static u64 *slot_of(u64 key)
{
	return &too_large[key % ARRAY_SIZE(too_large)];
}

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
	const u64 key = key_of(job->actor, job->name);
	int error;

	scan->scan.trigger = job->name;
	fr_scorer_init(&scan->scorer, loaded ? &loaded->model : NULL, &scan->scan);
	error = fr_listing_each(job, score);
	if (!error)
		fr_count(dirs_scanned);
	else if (error == -EFBIG)
		WRITE_ONCE(*slot_of(key), key);
	fr_store_put(loaded);
	return error;
}

static const struct fr_job_ops scan_ops = { .run = run };

static void touched(struct fr_trigger *trigger)
{
	const u64 key = key_of(trigger->actor, trigger->touch.path);
	struct scan_job *job;
	struct fr_scan scan;

	if (!trigger->fresh || trigger->known ||
	    !fr_scan_consider(trigger->notes, &trigger->touch, &scan) ||
	    trigger->no_siblings || !READ_ONCE(fr_params.siblings) || READ_ONCE(*slot_of(key)) == key)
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
