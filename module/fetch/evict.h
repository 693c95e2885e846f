/* SPDX-License-Identifier: GPL-2.0 */
/* Jobs that give up a file's pages, if the name still leads to that file.  Either may be NULL. */
#ifndef FR_EVICT_H
#define FR_EVICT_H

#include <linux/fs.h>

#include "core/guess.h"
#include "fetch/job.h"

/* Stands for a file even after its inode has been reclaimed.  Never 0. */
static inline u64 fr_lasting_key(const struct inode *inode)
{
	return fr_mix(fr_mix(inode->i_ino, inode->i_sb->s_dev), inode->i_generation) | 1;
}

/* Of a fetch that went unused.  The extents are in pages. */
struct fr_job *fr_evict_unused(const struct fr_guess *guess, const struct inode *inode);

/* Of a file that has been used, unless it is open or has pages of another cgroup. */
struct fr_job *fr_evict_spent(struct fr_name name, u64 key);

#endif
