/* SPDX-License-Identifier: GPL-2.0 */
/* How much memory a fetch could take without hurting anyone.  Any context. */
#ifndef FR_MEMORY_H
#define FR_MEMORY_H

#include <linux/types.h>

struct mem_cgroup;

struct fr_room {
	unsigned long pages;	/* free, or cheap to reclaim */
	unsigned long spare;	/* for pages that may never be used */
	bool tight;		/* new pages push out old ones */
	unsigned long cache;	/* free or caching files, under a cgroup's limit; or else 0 */
};

struct fr_room fr_memory_of_machine(void);

/* Under the lowest limit of @memcg and its ancestors; ULONG_MAX pages if none has one. */
struct fr_room fr_memory_of_cgroup(struct mem_cgroup *memcg);

/* Whether so many @pages could stay cached for a program in @memcg, with room to spare. */
bool fr_memory_holds(struct mem_cgroup *memcg, u64 pages);

#endif
