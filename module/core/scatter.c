// SPDX-License-Identifier: GPL-2.0
/*
 * The sample is of all misses and not of the latest, so a reader that roams a large
 * file in bursts never seems to have a small region.
 */
#include "scatter.h"
#include "path.h"

/* One sequential reader may miss twice. */
#define FEWEST	3U
/* With fewer, the sample does not rule out any part of the file. */
#define TELLING	8U
/* The sample's ends lie two gaps within the region's, on average. */
#define MARGIN	3
/* For a first read of up to so many blocks, the kernel reads so many. */
#define PEEK	2
#define FIRST	4

bool fr_miss_is_peek(const struct fr_miss *miss)
{
	return miss->fault || (!miss->block && miss->length <= PEEK && miss->size > FIRST);
}

void fr_scatter_note(struct fr_scatter *scatter, const struct fr_miss *miss)
{
	const u32 block = miss->block;
	const u32 count = scatter->misses;
	const u32 slot = count < FR_SAMPLES ? count : (u32)(fr_mix(count, block) >> 32) % count;

	if (slot < FR_SAMPLES)
		scatter->sample[slot] = block;
	scatter->peeked |= fr_miss_is_peek(miss);
	scatter->misses += count < U32_MAX;
}

/* The outermost at each end is left out, as it may be a header or an index. */
struct fr_extent fr_scatter_region(const struct fr_scatter *scatter, u32 size)
{
	const u32 count = min(scatter->misses, FR_SAMPLES);
	u32 lowest = U32_MAX, low = U32_MAX, highest = 0, high = 0, margin;

	if (count < TELLING)
		return (struct fr_extent){ 0, count < FEWEST && !scatter->peeked ? 0 : size };
	for (u32 i = 0; i < count; i++) {
		const u32 block = min(scatter->sample[i], size);

		low = min(low, max(lowest, block));
		lowest = min(lowest, block);
		high = max(high, min(highest, block));
		highest = max(highest, block);
	}
	margin = (high - low) / (count - 3) * MARGIN;
	low -= min(margin, low);
	high += min(margin, size - high);
	return (struct fr_extent){ low, high - low };
}
