// SPDX-License-Identifier: GPL-2.0
#include <linux/slab.h>

#include "bounds.h"
#include "core/sibling.h"
#include "fetch.h"
#include "listing.h"
#include "queue.h"
#include "stats.h"
#include "store.h"
#include "walk.h"

struct listing {
	struct dir_context context;
	char *names;		/* NUL-terminated, one after another; NULL to keep none */
	u32 size;
	u32 files;
	u32 seen;
	bool too_large;
};

static bool collect(struct dir_context *context, const char *name, int length, loff_t offset,
		    u64 ino, unsigned int type)
{
	struct listing *listing = container_of(context, struct listing, context);

	listing->too_large = listing->seen >= FR_SIBLING_MAX_ENTRIES + 2 ||
			     listing->size + length >= FR_LISTING_BYTES - PATH_MAX;
	if (listing->too_large)
		return false;
	listing->seen++;
	if (listing->names && (type == DT_REG || type == DT_UNKNOWN) && length > 0 &&
	    !memchr(name, '/', length) && !memchr(name, '\0', length)) {
		memcpy(listing->names + listing->size, name, length);
		listing->size += length;
		listing->names[listing->size++] = '\0';
		listing->files++;
	}
	return true;
}

static int list(struct fr_job *job, const struct path *dir, struct listing *listing)
{
	struct file *file;
	u32 before;
	int error;

	/* On most file systems the size tells, and saves reading the first thousands. */
	if (i_size_read(d_inode(dir->dentry)) > 4 * FR_LISTING_BYTES)
		return -EFBIG;
	file = fr_open(job, dir, S_IFDIR);
	if (IS_ERR(file))
		return PTR_ERR(file);
	do {
		before = listing->seen;
		error = fr_queue_may_wait(job, dir->dentry->d_sb) ?:
			iterate_dir(file, &listing->context);
	} while (!error && !listing->too_large && listing->seen != before);
	fr_close(file);
	return listing->too_large ? -EFBIG : error;
}

int fr_listing_each(struct fr_job *job, const struct path *dir, fr_entry_fn *fn, void *data)
{
	struct listing listing = { .context.actor = collect };
	const u32 prefix = fr_path_dir(job->name).length + 1;
	struct fr_name entry;
	char *path;
	int error;

	listing.names = kvmalloc(FR_LISTING_BYTES, GFP_KERNEL | __GFP_NOWARN);
	if (!listing.names)
		return -ENOMEM;
	error = list(job, dir, &listing);

	path = listing.names + FR_LISTING_BYTES - PATH_MAX;
	memcpy(path, job->name.text, prefix);
	for (u32 at = 0; !error && at < listing.size; at += entry.length + 1) {
		entry = fr_name_of(listing.names + at);
		if (prefix + entry.length >= PATH_MAX)
			continue;
		memcpy(path + prefix, entry.text, entry.length);
		if (!fn(job, (struct fr_name){ path, prefix + entry.length }, listing.files, data))
			break;
	}
	kvfree(listing.names);
	return error;
}

static int warm(struct fr_job *job, const struct path *dir)
{
	struct listing listing = { .context.actor = collect };
	int error = list(job, dir, &listing);

	if (!error)
		fr_count(dirs_listed);
	return error;
}

struct scoring {
	const struct fr_model *model;
	struct fr_scan scan;
};

static bool score(struct fr_job *job, struct fr_name path, u32 entries, void *data)
{
	static const struct fr_extent start = { 0, FR_SIBLING_BLOCKS };
	struct scoring *scoring = data;
	struct fr_job *fetch;

	scoring->scan.entries = entries;
	if (fr_name_equal(path, job->name) ||
	    !fr_sibling_is_due(scoring->model, &scoring->scan, fr_path_base(path), job->threshold))
		return true;

	fr_count(predictions);
	fetch = fr_job_new(&fr_fetch_file, path, &start, 1);
	if (fetch)
		fetch->number = entries;
	return fr_queue_submit(fetch, job->actor);
}

static int scan(struct fr_job *job, const struct path *dir)
{
	struct fr_loaded *loaded = fr_store_get();
	struct scoring scoring;
	int error;

	if (!loaded)
		return -ECANCELED;
	scoring = (struct scoring){
		.model = &loaded->model,
		.scan.trigger = job->name,
		.scan.touches = job->number,
		.scan.known = fr_model_has_dir(&loaded->model, fr_path_dir(job->name)),
		.scan.again = job->again,
	};
	error = fr_listing_each(job, dir, score, &scoring);
	if (!error)
		fr_count(dirs_scanned);
	fr_store_put(loaded);
	return error;
}

const struct fr_job_ops fr_listing_warm = { .visit = warm };
const struct fr_job_ops fr_listing_scan = { .visit = scan, .parent = true };
