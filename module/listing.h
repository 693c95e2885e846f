/* SPDX-License-Identifier: GPL-2.0 */
/* The jobs that read directories. */
#ifndef FR_LISTING_H
#define FR_LISTING_H

#include "job.h"

/* Reads a directory into the cache. */
extern const struct fr_job_ops fr_listing_warm;
/* Fetches the likely siblings of the job's name.  Its number is the scan's touches. */
extern const struct fr_job_ops fr_listing_scan;

/* A regular file, a directory, or an entry whose type the file system does not tell. */
struct fr_dirent {
	struct list_head link;
	u64 ino;
	bool is_dir;
	char name[];
};

/* Adds those of @dir to @entries, unless that is NULL.  Free them after an error too. */
int fr_listing_read(struct fr_job *job, const struct path *dir, struct list_head *entries);
void fr_listing_free(struct list_head *entries);

/* Returns false to stop.  @path is the entry's whole name, good during the call. */
typedef bool fr_entry_fn(struct fr_job *job, struct fr_name path, u32 entries, void *data);

/* For a job that visits its parent: calls @fn on each regular file in @dir. */
int fr_listing_each(struct fr_job *job, const struct path *dir, fr_entry_fn *fn, void *data);

#endif
