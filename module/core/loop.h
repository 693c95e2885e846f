/* SPDX-License-Identifier: GPL-2.0 */
/* Which files of a loop that is larger than memory to give up.  Sizes are pages. */
#ifndef FR_LOOP_H
#define FR_LOOP_H

#include "env.h"

#define FR_LAP_TAG_BITS		20
#define FR_LAP_OWNER_BITS	9

/**
 * struct fr_loop - one cgroup's reading
 * @clock: counts each file once for each time that it would come into a cache of @room
 * @room: what the cgroup can cache, or 0 if it has no limit
 */
struct fr_loop {
	u32 clock;
	u32 room;
};

/**
 * struct fr_lap - what is remembered of a file; all zeroes is a free slot
 * @stamp: the clock when it was last counted
 * @tag: of the file, and never 0
 * @owner: the cgroup
 * @evictions: by the kernel, with no early use between them
 * @spent: it was to be given up after its last open
 */
struct fr_lap {
	u32 stamp;
	u32 tag:FR_LAP_TAG_BITS;
	u32 owner:FR_LAP_OWNER_BITS;
	u32 evictions:2;
	u32 spent:1;
};

/*
 * @opener has only the tag and the owner.  @cold: the file has to be read for this open.
 * Returns whether that shows the cgroup to be evicting files that it still uses.
 */
bool fr_loop_open(struct fr_loop *loop, struct fr_lap *lap, struct fr_lap opener, u64 pages, bool cold);

#endif
