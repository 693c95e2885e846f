/* SPDX-License-Identifier: GPL-2.0 */
/* Reading a file's extents, as fast as the governor allows. */
#ifndef FR_FLIGHT_H
#define FR_FLIGHT_H

#include "fetch/ledger.h"

/**
 * struct fr_file_job - a job that reads a file
 * @job: see fetch/job.h
 * @guess: its extents are @extents: blocks at first, and pages once there is an entry
 * @entry: in the ledger, from the first flight on
 * @size: of the file, when the extents were fitted to it
 * @placed: it has been in line once more, to find a convoy
 * @next: the extent that the next flight begins in
 * @done: how many pages of that one have been seen to
 * @extents: see @guess
 */
struct fr_file_job {
	struct fr_job job;
	struct fr_guess guess;
	struct fr_entry *entry;
	loff_t size;
	bool placed;
	u32 next;
	u32 done;
	struct fr_extent extents[];
};

bool fr_file_job_meets_writer(const struct fr_file_job *job, const struct inode *inode);

/* @file is NULL where the file system needs none.  Returns -ERESTART if the rest must wait. */
int fr_fly(struct fr_file_job *job, const struct path *path, struct file *file);

#endif
