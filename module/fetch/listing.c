// SPDX-License-Identifier: GPL-2.0
#include <linux/list_sort.h>
#include <linux/slab.h>

#include "base/bounds.h"
#include "base/compat.h"
#include "core/guess.h"
#include "fetch/listing.h"
#include "fetch/open.h"
#include "fetch/queue.h"
#include "fetch/walk.h"

/* Entries are packed: an allocation for each would cost half as much as reading them. */
struct fr_chunk {
	struct fr_chunk *older;
	size_t used;
	char bytes[SZ_2K - 2 * sizeof(long)];
};

struct reading {
	struct dir_context context;
	struct fr_listing *listing;	/* NULL to keep no entries */
	struct dentry *dir;
	u32 bytes;
	u32 seen;
	int error;
};

static bool is_plain(struct fr_name name)
{
	for (u32 i = 0; i < name.length; i++)
		if (name.text[i] == '/' || !name.text[i])
			return false;
	return name.length <= NAME_MAX && !fr_name_is_dots(name);
}

static struct fr_dirent *add_entry(struct fr_listing *listing, struct fr_name name)
{
	struct fr_chunk *chunk = listing->newest;
	struct fr_dirent *entry;
	const size_t size = ALIGN(struct_size(entry, text, name.length + 1), __alignof__(*entry));

	if (!chunk || chunk->used + size > sizeof(chunk->bytes)) {
		chunk = kmalloc(sizeof(*chunk), FR_GFP);
		if (!chunk)
			return NULL;
		chunk->older = listing->newest;
		chunk->used = 0;
		listing->newest = chunk;
	}
	entry = (void *)chunk->bytes + chunk->used;
	chunk->used += size;
	entry->name = (struct fr_name){ entry->text, name.length };
	memcpy(entry->text, name.text, name.length);
	entry->text[name.length] = '\0';
	list_add_tail(&entry->link, &listing->entries);
	return entry;
}

static bool is_cached(struct dentry *dir, struct fr_name name)
{
	const struct qstr key = fr_dentry_key(dir, name.text, name.length);
	struct dentry *dentry = d_lookup(dir, &key);

	dput(dentry);
	return dentry;
}

static bool collect(struct dir_context *context, const char *text, int length, loff_t offset,
		    u64 ino, unsigned int type)
{
	struct reading *reading = container_of(context, struct reading, context);
	const struct fr_name name = { text, length };
	struct fr_dirent *entry;

	reading->bytes += length;
	if (++reading->seen > FR_MAX_LISTED + 2 || reading->bytes > FR_LISTING_BYTES) {
		reading->error = -EFBIG;
		return false;
	}
	if (!reading->listing || (type != DT_REG && type != DT_DIR && type != DT_UNKNOWN) ||
	    !is_plain(name))
		return true;

	entry = add_entry(reading->listing, name);
	if (!entry) {
		reading->error = -ENOMEM;
		return false;
	}
	entry->ino = ino;
	entry->is_dir = type == DT_DIR;
	entry->is_cached = reading->listing->peeks && is_cached(reading->dir, name);
	reading->listing->files += !entry->is_dir;
	reading->listing->folders += entry->is_dir;
	return true;
}

static int read_entries(struct fr_job *job, const struct path *dir, struct fr_listing *listing)
{
	struct reading reading = { .context.actor = collect, .listing = listing, .dir = dir->dentry };
	const bool in_parts = listing && listing->in_parts;
	const u64 largest = listing && listing->largest ? listing->largest : U64_MAX;
	const struct inode *inode = d_inode(dir->dentry);
	struct fr_opened opened;
	u32 before;
	int error;

	if (!S_ISDIR(inode->i_mode))
		return -EBADFD;
	if (IS_ENCRYPTED(inode) || (job->within && job->within != dir->mnt))
		return -EXDEV;
	/* On most file systems the size tells, and saves reading the first thousands. */
	if (!in_parts && i_size_read(inode) > min_t(u64, largest, 4 * FR_LISTING_BYTES))
		return -EFBIG;
	error = fr_open(job, dir, &opened);
	if (error)
		return error;
	if (in_parts && listing->position)
		error = vfs_llseek(opened.file, listing->position, SEEK_SET) < 0 ? -ESPIPE : 0;
	do {
		before = reading.seen;
		error = error ?: fr_queue_may_wait(job, dir) ?:
			iterate_dir(opened.file, &reading.context) ?: reading.error;
	} while (!error && reading.seen != before);
	if (in_parts)
		listing->position = error == -EFBIG ? opened.file->f_pos : 0;
	if (listing)
		listing->remote = fr_fs_allows(inode->i_sb, FR_FS_REMOTE);
	fr_close(&opened);
	if (!error && listing && listing->remote && listing->peeks)
		fr_nfs_renew_atime(dir);
	return in_parts && error == -EFBIG ? 0 : error;
}

int fr_listing_read(struct fr_job *job, struct fr_name dir, struct fr_listing *listing)
{
	struct path path;
	int error = fr_walk(job, dir, &path);

	if (error)
		return error;
	error = read_entries(job, &path, listing);
	fr_walk_end(job, &path);
	return error;
}

static int compare(void *order, const struct list_head *left, const struct list_head *right)
{
	const struct fr_dirent *a = list_entry(left, struct fr_dirent, link);
	const struct fr_dirent *b = list_entry(right, struct fr_dirent, link);

	switch (*(const enum fr_order *)order) {
	case FR_ORDER_NAME:
		return strcmp(a->text, b->text);
	case FR_ORDER_INODE:
		return a->ino > b->ino;
	default:
		return a->is_dir > b->is_dir;
	}
}

void fr_listing_sort(struct fr_listing *listing, enum fr_order order)
{
	if (order != FR_ORDER_LISTED)
		list_sort(&order, &listing->entries, compare);
}

void fr_listing_free(struct fr_listing *listing)
{
	while (listing->newest) {
		struct fr_chunk *chunk = listing->newest;

		listing->newest = chunk->older;
		kfree(chunk);
	}
}

struct fr_name fr_dirent_path(const struct fr_dirent *entry, char *path, u32 length, u32 size)
{
	if (length + 1 + entry->name.length >= size)
		return (struct fr_name){ path, 0 };
	path[length] = '/';
	memcpy(path + length + 1, entry->text, entry->name.length + 1);
	return (struct fr_name){ path, length + 1 + entry->name.length };
}

int fr_listing_each(struct fr_job *job, u64 largest, fr_entry_fn *fn)
{
	const u32 length = fr_path_dir(job->name).length;
	char *path = kmalloc(PATH_MAX, FR_GFP);
	struct fr_listing listing = FR_LISTING_INIT(listing);
	const struct fr_dirent *entry;
	int error;

	listing.largest = largest;
	error = path ? fr_listing_read(job, fr_path_dir(job->name), &listing) : -ENOMEM;
	if (error)
		goto out;
	memcpy(path, job->name.text, length);
	list_for_each_entry(entry, &listing.entries, link) {
		const struct fr_name file = fr_dirent_path(entry, path, length, PATH_MAX);

		if (!entry->is_dir && file.length && !fn(job, file, listing.files))
			break;
	}
out:
	fr_listing_free(&listing);
	kfree(path);
	return error;
}
