/* SPDX-License-Identifier: GPL-2.0 */
/* Finding files without anyone noticing. */
#ifndef FR_WALK_H
#define FR_WALK_H

#include <linux/fs.h>

#include "fetch/job.h"

/*
 * Resolves @name under the job's root.  On success @path is on a file system that
 * allows guesses, d_real_inode() neither waits nor fails on it, and the job must
 * end the walk before it begins another.
 */
int fr_walk(struct fr_job *job, struct fr_name name, struct path *path);
void fr_walk_end(struct fr_job *job, const struct path *path);

/* Runs @visit, if given, on what the job's own name leads to. */
int fr_walk_to(struct fr_job *job, int (*visit)(struct fr_job *job, const struct path *path));

#endif
