/* SPDX-License-Identifier: GPL-2.0 */
/* The jobs that read directories. */
#ifndef FR_LISTING_H
#define FR_LISTING_H

#include "job.h"

/* Reads a directory into the cache. */
extern const struct fr_job_ops fr_listing_warm;
/* Fetches the likely siblings of the job's name.  Its number is the scan's touches. */
extern const struct fr_job_ops fr_listing_scan;

/* Returns false to stop.  @path is the entry's whole name, good during the call. */
typedef bool fr_entry_fn(struct fr_job *job, struct fr_name path, u32 entries, void *data);

/* For a job that visits its parent: calls @fn on each regular file in @dir. */
int fr_listing_each(struct fr_job *job, const struct path *dir, fr_entry_fn *fn, void *data);

#endif
