// SPDX-License-Identifier: GPL-2.0
/*
 * A program that enters a folder pays a trip for each step down and one for its first
 * file, before any sibling can be guessed.  The folders around it are often built alike,
 * and are entered the same way.  So after P/D/f this guesses P/S/f, P/S/D/f and P/D/S/f
 * for each folder S.  Where there is no such file, the folders on its way have been read.
 */
#include <linux/slab.h>

#include "base/bounds.h"
#include "base/params.h"
#include "core/sibling.h"
#include "fetch/fetch.h"
#include "fetch/listing.h"
#include "fetch/queue.h"
#include "sources/source.h"

/* With more folders than this, or a greater size, one is a library of strangers and not a package. */
#define MOST_FOLDERS	48
#define LARGEST		SZ_16K
/* A program that touches fewer unknown files is no start. */
#define LEAST_TOUCHES	4
/* A cousin is needed late, if at all. */
#define DISTANCE	256
#define LOGIT		(-(1 << FR_LOGIT_BITS))
/* Sets these notes apart from others about a folder. */
#define KEY		0x636f7573696eULL

/* Guesses the job's name from @tail on, in each folder below its first @top bytes. */
struct call {
	struct fr_job job;
	u32 top;
	u32 tail;
};

static void guess_in_each(struct call *call, const struct fr_listing *listing, char *path)
{
	static const struct fr_extent head = { 0, FR_SIBLING_BLOCKS };
	struct fr_guess guess = { FR_GUESS_FILE, {}, &head, 1, head.count, DISTANCE, LOGIT, true };
	const struct fr_name name = call->job.name;
	const u32 rest = name.length - call->tail;
	const struct fr_dirent *entry;

	memcpy(path, name.text, call->top);
	list_for_each_entry(entry, &listing->entries, link) {
		guess.path = fr_dirent_path(entry, path, call->top, PATH_MAX - rest);
		if (!entry->is_dir || !guess.path.length || entry->text[0] == '.' ||
		    fr_path_is_below(name, guess.path))
			continue;
		memcpy(path + guess.path.length, name.text + call->tail, rest);
		guess.path.length += rest;
		if (!fr_fetch_spawn(&guess, &call->job))
			return;
	}
}

static int run(struct fr_job *job)
{
	struct call *call = container_of(job, struct call, job);
	struct fr_listing listing = { LIST_HEAD_INIT(listing.entries), .largest = LARGEST };
	char *path = kmalloc(PATH_MAX, FR_GFP);
	int error = path ? fr_listing_read(job, (struct fr_name){ job->name.text, call->top }, &listing) :
			   -ENOMEM;

	if (!error && listing.folders <= MOST_FOLDERS)
		guess_in_each(call, &listing, path);
	fr_listing_free(&listing);
	kfree(path);
	return error;
}

static const struct fr_job_ops call_ops = { .run = run, .only_names = true };

/* The tail is the name's last component, or if @deep its last two. */
static void call_once(struct fr_trigger *trigger, struct fr_name top, bool deep)
{
	const struct fr_name folder = fr_path_dir(trigger->touch.path);
	const u64 key = fr_name_hash(top, KEY + deep);
	struct call *call;

	if (!top.length || fr_notes_find(trigger->notes, key))
		return;
	fr_notes_set(trigger->notes, key, 0);
	call = fr_job_new(&call_ops, sizeof(*call), trigger->touch.path);
	if (!call)
		return;
	call->top = top.length;
	call->tail = deep ? fr_path_dir(folder).length : folder.length;
	call->job.within = trigger->mount;
	fr_queue_submit(&call->job, trigger->actor, &fr_cousin_source.tally);
}

static void touched(struct fr_trigger *trigger)
{
	const struct fr_name folder = fr_path_dir(trigger->touch.path), parent = fr_path_dir(folder);

	if (!trigger->fresh || trigger->known || trigger->no_siblings || !READ_ONCE(fr_params.siblings) ||
	    fr_notes_count(trigger->notes, fr_mix(trigger->actor->program, KEY)) < LEAST_TOUCHES)
		return;
	call_once(trigger, parent, true);
	call_once(trigger, folder, false);
	call_once(trigger, parent, false);
}

struct fr_source fr_cousin_source = { .name = "cousins", .touched = touched };
