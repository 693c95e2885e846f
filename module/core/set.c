// SPDX-License-Identifier: GPL-2.0
#include "set.h"

#define MS		1000000ULL
/* A longer gap between two misses is not for storage. */
#define LONGEST_GAP_MS	40U
/* Where files are read whole, one may be so much larger than the mean. */
#define SPREAD		8
#define MOST_BLOCKS	(1ULL << 31)

u64 fr_set_key(struct fr_name path)
{
	return fr_name_hash(fr_path_extension(fr_path_base(path)),
			    fr_name_hash(fr_path_dir(fr_path_dir(path)), 0));
}

/* By the clock, so that readers who wait side by side pay once. */
static void pay(struct fr_set *set, u32 now, u64 ran)
{
	const u64 gap = min(now - set->missed, LONGEST_GAP_MS) * MS;
	const u64 computed = min(set->computed + ran, LONGEST_GAP_MS * MS);

	set->rent.waited += gap - min(gap, computed);
	set->computed = computed - min(gap, computed);
	set->rent.trips++;
}

void fr_set_miss(struct fr_set *set, const struct fr_touch *touch, u64 ran)
{
	const u64 folder = fr_name_hash(fr_path_dir(touch->path), 0);
	const bool hop = folder != set->folder;

	if (hop && set->scope == FR_SET_FOLDER)
		*set = (struct fr_set){};
	if (set->misses++)
		pay(set, touch->now, ran);
	set->missed = touch->now;
	set->folder = folder;
	set->hops += hop;
	set->streak = hop ? 1 : set->streak + 1;
	if (set->scope)
		return;
	if (set->streak >= FR_SET_MISSES)
		set->scope = FR_SET_FOLDER;
	else if (set->misses >= FR_SET_MISSES && 3 * set->hops >= set->misses)
		set->scope = FR_SET_FOLDERS;
}

static u64 blocks_of(const struct fr_census *census, u32 files)
{
	return div64_u64(census->read * files, max(census->tastes, 1U));
}

struct fr_load fr_set_rest(const struct fr_set *set, const struct fr_census *census)
{
	const u32 files = census->files - min(census->files, set->misses);

	return (struct fr_load){ files, (u32)min(blocks_of(census, files), MOST_BLOCKS) };
}

/* The census keeps pace with the rent, so a set that is only sampled is never all listed. */
enum fr_set_step fr_set_step(const struct fr_set *set, const struct fr_census *census,
			     const struct fr_lane *lane, u64 room)
{
	if (!set->scope)
		return FR_SET_WAIT;
	if (census->tastes < FR_SET_TASTES)
		return set->misses % FR_SET_TASTES ? FR_SET_WAIT : FR_SET_TASTE;
	/* All of it must fit: a file that was read and evicted would be bought again. */
	if (!census->read || blocks_of(census, census->files) > room - room / 4)
		return FR_SET_LEAVE;
	if (census->complete)
		return FR_SET_PRICE;
	return fr_lane_hope(lane, fr_set_rest(set, census)) <= 4 * set->rent.waited ? FR_SET_COUNT :
										    FR_SET_WAIT;
}

u32 fr_set_head(const struct fr_census *census)
{
	const bool whole = 4 * census->read >= 3 * census->size;

	return (u32)clamp(blocks_of(census, whole ? SPREAD : 1), 1ULL, MOST_BLOCKS);
}
