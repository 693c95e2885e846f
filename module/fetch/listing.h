/* SPDX-License-Identifier: GPL-2.0 */
/* Reading directories. */
#ifndef FR_LISTING_H
#define FR_LISTING_H

#include "fetch/job.h"

enum fr_order {
	FR_ORDER_LISTED,	/* grep -r, find, tar */
	FR_ORDER_NAME,		/* globs, git, rsync */
	FR_ORDER_INODE,		/* cp -r */
	FR_ORDER_FILES_FIRST,	/* as listed otherwise: Python's os.walk() */
	FR_ORDERS
};

/* A regular file, a directory, or an entry whose type the file system does not tell. */
struct fr_dirent {
	struct list_head link;
	struct fr_name name;
	u64 ino;
	bool is_dir;
	bool is_cached;	/* its name is; false unless the listing peeks */
	char text[];	/* of @name, NUL-terminated */
};

/**
 * struct fr_listing - a directory's entries; the caller may set @largest, @peeks and @in_parts
 * @entries: in the file system's order
 * @files: how many of them are not directories
 * @folders: and how many are
 * @largest: if not 0, a directory of a greater size is too large
 * @peeks: the program asks for attributes, so find out which names are cached
 * @in_parts: a directory that is too large is no error, and gives a part from @position on
 * @position: where the next part begins, or 0 after the last
 * @remote: the file system is
 * @newest: holds the entries
 */
struct fr_listing {
	struct list_head entries;
	u32 files;
	u32 folders;
	u64 largest;
	bool peeks;
	bool in_parts;
	loff_t position;
	bool remote;
	struct fr_chunk *newest;
};

#define FR_LISTING_INIT(name) { .entries = LIST_HEAD_INIT((name).entries) }

/* Adds the entries of @dir to @listing, unless that is NULL.  Free it after an error too. */
int fr_listing_read(struct fr_job *job, struct fr_name dir, struct fr_listing *listing);
void fr_listing_sort(struct fr_listing *listing, enum fr_order order);
void fr_listing_free(struct fr_listing *listing);

/*
 * Appends @entry to its directory's name, the first @length of the @size bytes
 * at @path.  The result is NUL-terminated, or empty if it would not fit.
 */
struct fr_name fr_dirent_path(const struct fr_dirent *entry, char *path, u32 length, u32 size);

/* @path, one of a directory's @files, is good during the call.  Returns false to stop. */
typedef bool fr_entry_fn(struct fr_job *job, struct fr_name path, u32 files);

/* Calls @fn on each regular file that lies beside the job's name.  @largest: as above. */
int fr_listing_each(struct fr_job *job, u64 largest, fr_entry_fn *fn);

#endif
