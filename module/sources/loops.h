/* SPDX-License-Identifier: GPL-2.0 */
/* Gives up the files of a loop that is larger than its cgroup's memory; see core/loop.c. */
#ifndef FR_LOOPS_H
#define FR_LOOPS_H

#include "sources/source.h"

/* For the hook.  Returns a key for the file if it is to be given up after this use, or 0. */
u64 fr_loops_opened(const struct inode *inode, bool cold);

/* For the pipeline, at each trigger. */
void fr_loops_touched(const struct fr_trigger *trigger);

/* Whether the actor's cgroup has lately had to read again what it was still using. */
bool fr_loops_is_thrashing(const struct fr_actor *actor);
void fr_loops_exit(void);

#endif
