// SPDX-License-Identifier: GPL-2.0
/*
 * In a loop that is larger than memory, an LRU evicts each file just before its turn.
 * Belady's rule gives up the one that is needed last, which is the one just used.  Then
 * whatever is cached stays so, and only the rest is read again in each round.
 *
 * A file is taken for part of such a loop once the kernel has evicted it twice, since
 * any change of work does that once.  It stays so while more than the cgroup can cache
 * is opened between its turns.  A loop that ends therefore costs two more reads of it.
 */
#include "loop.h"

#define EVICTIONS	2
/* A few are waiting to be given up at any time, and push out those that are to stay. */
#define LARGEST_SHARE	16
/* A file that has been away for so many times the room was simply old. */
#define LONG_AWAY	16

static void count(struct fr_loop *loop, struct fr_lap *lap, u64 pages)
{
	/* A large file may be read only in part. */
	loop->clock += (u32)min(pages, (u64)loop->room / LARGEST_SHARE);
	lap->stamp = loop->clock;
}

bool fr_loop_open(struct fr_loop *loop, struct fr_lap *lap, struct fr_lap opener, u64 pages, bool cold)
{
	const u32 away = loop->clock - lap->stamp;
	const bool evicted = cold && !lap->spent, far = away > loop->room;

	if (lap->tag != opener.tag || lap->owner != opener.owner || !loop->room) {
		if (cold && loop->room) {
			*lap = opener;
			count(loop, lap, pages);
		} else if (lap->tag == opener.tag) {
			*lap = (struct fr_lap){};
		}
		return false;
	}
	if (evicted)
		lap->evictions += lap->evictions < EVICTIONS;
	else if (!far)
		lap->evictions = 0;
	if (evicted || far)
		count(loop, lap, pages);
	lap->spent = cold && lap->evictions == EVICTIONS && pages <= loop->room / LARGEST_SHARE;
	return cold && away / LONG_AWAY < loop->room;
}
