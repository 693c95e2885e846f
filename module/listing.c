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
	struct list_head *entries;	/* NULL to keep none */
	u32 bytes;
	u32 seen;
	int error;
};

static bool is_plain(struct fr_name name)
{
	return !fr_name_is_dots(name) && !memchr(name.text, '/', name.length) &&
	       !memchr(name.text, '\0', name.length);
}

static bool collect(struct dir_context *context, const char *name, int length, loff_t offset,
		    u64 ino, unsigned int type)
{
	struct listing *listing = container_of(context, struct listing, context);
	struct fr_dirent *entry;

	listing->bytes += length;
	if (++listing->seen > FR_SIBLING_MAX_ENTRIES + 2 || listing->bytes > FR_LISTING_BYTES) {
		listing->error = -EFBIG;
		return false;
	}
	if (!listing->entries || (type != DT_REG && type != DT_DIR && type != DT_UNKNOWN) ||
	    !is_plain((struct fr_name){ name, length }))
		return true;

	entry = kmalloc(struct_size(entry, name, length + 1), FR_GFP);
	if (!entry) {
		listing->error = -ENOMEM;
		return false;
	}
	entry->ino = ino;
	entry->is_dir = type == DT_DIR;
	memcpy(entry->name, name, length);
	entry->name[length] = '\0';
	list_add_tail(&entry->link, listing->entries);
	return true;
}

int fr_listing_read(struct fr_job *job, const struct path *dir, struct list_head *entries)
{
	struct listing listing = { .context.actor = collect, .entries = entries };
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
		before = listing.seen;
		error = fr_queue_may_wait(job, dir->dentry->d_sb) ?:
			iterate_dir(file, &listing.context) ?: listing.error;
	} while (!error && listing.seen != before);
	fr_close(file);
	return error;
}

void fr_listing_free(struct list_head *entries)
{
	struct fr_dirent *entry, *next;

	list_for_each_entry_safe(entry, next, entries, link)
		kfree(entry);
}

int fr_listing_each(struct fr_job *job, const struct path *dir, fr_entry_fn *fn, void *data)
{
	const u32 prefix = fr_path_dir(job->name).length + 1;
	char *path = kmalloc(PATH_MAX, FR_GFP);
	const struct fr_dirent *entry;
	LIST_HEAD(entries);
	u32 files = 0;
	int error;

	error = path ? fr_listing_read(job, dir, &entries) : -ENOMEM;
	if (error)
		goto out;
	list_for_each_entry(entry, &entries, link)
		files += !entry->is_dir;
	memcpy(path, job->name.text, prefix);
	list_for_each_entry(entry, &entries, link) {
		const ssize_t length = strscpy(path + prefix, entry->name, PATH_MAX - prefix);

		if (!entry->is_dir && length > 0 &&
		    !fn(job, (struct fr_name){ path, prefix + length }, files, data))
			break;
	}
out:
	fr_listing_free(&entries);
	kfree(path);
	return error;
}

static int warm(struct fr_job *job, const struct path *dir)
{
	int error = fr_listing_read(job, dir, NULL);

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
	struct scoring *scoring = data;

	scoring->scan.entries = entries;
	if (fr_name_equal(path, job->name) ||
	    !fr_sibling_is_due(scoring->model, &scoring->scan, fr_path_base(path), job->threshold))
		return true;
	return fr_fetch_head(job, path, FR_SIBLING_BLOCKS, entries);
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
		.scan.before = job->before,
	};
	error = fr_listing_each(job, dir, score, &scoring);
	if (!error)
		fr_count(dirs_scanned);
	fr_store_put(loaded);
	return error;
}

const struct fr_job_ops fr_listing_warm = { .visit = warm };
const struct fr_job_ops fr_listing_scan = { .visit = scan, .parent = true };
