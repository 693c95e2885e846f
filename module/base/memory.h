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
};

struct fr_room fr_memory_of_machine(void);

/* Under the lowest limit of @memcg and its ancestors; ULONG_MAX pages if none has one. */
struct fr_room fr_memory_of_cgroup(struct mem_cgroup *memcg);

/* Whether hot and cold files should be told apart, in a cgroup with that @room. */
static inline bool fr_memory_is_tight(struct fr_room room)
{
	return room.tight || fr_memory_of_machine().tight;
}

/* How many pages are free or cache files under a cgroup's limit, or 0 if there is none. */
unsigned long fr_memory_for_cache(struct mem_cgroup *memcg);

/* Whether so many @pages could stay cached for a program in @memcg, with room to spare. */
bool fr_memory_holds(struct mem_cgroup *memcg, u64 pages);

#endif
