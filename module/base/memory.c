// SPDX-License-Identifier: GPL-2.0
/*
 * On a machine or in a cgroup that has run for a while, free memory is nil
 * and the rest is cache.  So inactive file pages count as room.  Active ones
 * are someone's working set, and count only a little, so that a cache that
 * has gone wholly active does not stop all fetching.
 */
#include <linux/memcontrol.h>
#include <linux/mm_inline.h>
#include <linux/swap.h>
#include <linux/vmstat.h>

#include "base/memory.h"

#define ACTIVE_SHARE	8
#define TIGHT_SHARE	16
/* MGLRU cannot tell a working set from old cache, so a guess may push out only so much. */
#define SPARE_SHARE	64
/* Left for the lookups that come with a fetch, which cannot fail softly. */
#define RESERVE		(SZ_2M >> PAGE_SHIFT)

static struct fr_room room_of(unsigned long size, unsigned long free, unsigned long cache)
{
	return (struct fr_room){ max(free + cache, (unsigned long)RESERVE) - RESERVE,
				 free / 2 + size / SPARE_SHARE, free < size / TIGHT_SHARE };
}

struct fr_room fr_memory_of_machine(void)
{
	struct fr_room room = room_of(totalram_pages(), global_zone_page_state(NR_FREE_PAGES),
				      global_node_page_state(NR_INACTIVE_FILE) +
				      global_node_page_state(NR_ACTIVE_FILE) / ACTIVE_SHARE);

	/* Free pages include the kernel's reserves. */
	room.pages = min_t(unsigned long, room.pages, si_mem_available());
	return room;
}

#ifdef CONFIG_MEMCG

/* A cgroup's statistics are not exported, but the sizes of its lists are in reach. */
static long file_pages(struct lruvec *lruvec, int zone, int active_share)
{
	long pages = mem_cgroup_get_zone_lru_size(lruvec, LRU_INACTIVE_FILE, zone) +
		     mem_cgroup_get_zone_lru_size(lruvec, LRU_ACTIVE_FILE, zone) / active_share;

#ifdef CONFIG_LRU_GEN
	int youngest = lru_gen_from_seq(READ_ONCE(lruvec->lrugen.max_seq));

	for (int gen = 0; gen < MAX_NR_GENS; gen++)
		pages += READ_ONCE(lruvec->lrugen.nr_pages[gen][LRU_GEN_FILE][zone]) /
			 (gen == youngest ? active_share : 1);
#endif
	return pages;
}

static unsigned long file_cache(struct mem_cgroup *memcg, int active_share)
{
	long pages = 0;
	int node;

	for_each_node_state(node, N_MEMORY)
		for (int zone = 0; zone < MAX_NR_ZONES; zone++)
			pages += file_pages(&memcg->nodeinfo[node]->lruvec, zone, active_share);
	return max(pages, 0L);
}

/* Under the limit that leaves least, whose @size it sets.  ULONG_MAX if there is none. */
static unsigned long free_pages_of(struct mem_cgroup *memcg, unsigned long *size)
{
	unsigned long free = ULONG_MAX;

	for (const struct page_counter *counter = memcg ? &memcg->memory : NULL; counter;
	     counter = counter->parent) {
		unsigned long limit = min(READ_ONCE(counter->max), READ_ONCE(counter->high));
		unsigned long left = limit - min_t(unsigned long, limit,
						   atomic_long_read(&counter->usage));

		if (limit != PAGE_COUNTER_MAX && left < free) {
			free = left;
			*size = limit;
		}
	}
	return free;
}

#else

static unsigned long file_cache(struct mem_cgroup *memcg, int active_share)
{
	return 0;
}

static unsigned long free_pages_of(struct mem_cgroup *memcg, unsigned long *size)
{
	return ULONG_MAX;
}

#endif

struct fr_room fr_memory_of_cgroup(struct mem_cgroup *memcg)
{
	unsigned long size = 0;
	const unsigned long free = free_pages_of(memcg, &size);

	if (free == ULONG_MAX)
		return (struct fr_room){ ULONG_MAX, ULONG_MAX, false };
	return room_of(size, free, file_cache(memcg, ACTIVE_SHARE));
}

unsigned long fr_memory_for_cache(struct mem_cgroup *memcg)
{
	unsigned long size;
	const unsigned long free = free_pages_of(memcg, &size);

	return free == ULONG_MAX ? 0 : free + file_cache(memcg, 1);
}

bool fr_memory_holds(struct mem_cgroup *memcg, u64 pages)
{
	return pages + pages / 3 <= min(fr_memory_of_machine().pages, fr_memory_of_cgroup(memcg).pages);
}
