/* SPDX-License-Identifier: GPL-2.0 */
/* Small files that lie side by side on a disk, read in one request. */
#ifndef FR_CONVOY_H
#define FR_CONVOY_H

#include <linux/blkdev.h>

#include "fetch/job.h"

/**
 * struct fr_convoy - jobs of one line that one worker runs, and waits for once
 * @jobs: in the disk's order; empty if the leader has found no company
 * @load: what they have sent
 * @end: the sector after the last of that
 * @last: the folio that holds it
 * @plug: lets the block layer merge the reads
 */
struct fr_convoy {
	struct list_head jobs;
	struct fr_load load;
	sector_t end;
	struct folio *last;
	struct blk_plug plug;
};

/* Notes where the first @pages of @inode lie.  Returns false if the file system does not say. */
bool fr_convoy_place(struct fr_job *job, struct inode *inode, u32 pages);

/* Takes @leader, which has started, and the jobs of @line that adjoin it.  Does not sleep. */
void fr_convoy_gather(struct fr_convoy *convoy, struct fr_job *leader, struct list_head *line);

/* @job has sent its read of @pages.  Returns how many requests that has added. */
u32 fr_convoy_board(struct fr_job *job, struct address_space *mapping, u32 pages);

/* The jobs run between these two. */
void fr_convoy_begin(struct fr_convoy *convoy);
void fr_convoy_land(struct fr_convoy *convoy, struct fr_job *leader);

#endif
