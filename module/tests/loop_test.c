// SPDX-License-Identifier: GPL-2.0
/* What a loop gives up, against a simulated LRU. */
#include <kunit/test.h>

#include "../core/loop.h"

#define FILES	300
#define ROOM	200U

/* Each file is one page. */
struct cache {
	struct fr_loop loop;
	struct fr_lap laps[FILES];
	u32 used[FILES];	/* when, or 0 if it is not cached */
	u32 now, held, reads;
};

static struct cache *cache_new(struct kunit *test)
{
	struct cache *cache = kunit_kzalloc(test, sizeof(*cache), GFP_KERNEL);

	KUNIT_ASSERT_NOT_NULL(test, cache);
	cache->loop.room = ROOM;
	return cache;
}

static void evict(struct cache *cache, u32 file)
{
	cache->used[file] = 0;
	cache->held--;
}

static void open_file(struct cache *cache, u32 file)
{
	const bool cold = !cache->used[file];
	u32 oldest = file;

	fr_loop_open(&cache->loop, &cache->laps[file], (struct fr_lap){ .tag = 1, .owner = 1 }, 1, cold);
	cache->used[file] = ++cache->now;
	cache->reads += cold;
	cache->held += cold;
	for (u32 i = 0; i < FILES; i++)
		if (cache->used[i] && cache->used[i] < cache->used[oldest])
			oldest = i;
	if (cache->held > ROOM)
		evict(cache, oldest);
	if (cache->laps[file].spent)
		evict(cache, file);
}

/* Returns how many of the first @files had to be read. */
static u32 round_of(struct cache *cache, u32 files)
{
	cache->reads = 0;
	for (u32 file = 0; file < files; file++)
		open_file(cache, file);
	return cache->reads;
}

static void from_its_third_round_a_loop_reads_only_what_does_not_fit(struct kunit *test)
{
	struct cache *cache = cache_new(test);

	KUNIT_EXPECT_EQ(test, round_of(cache, FILES), FILES);
	KUNIT_EXPECT_EQ(test, round_of(cache, FILES), FILES);
	for (u32 round = 0; round < 10; round++)
		KUNIT_EXPECT_LE(test, round_of(cache, FILES), FILES - ROOM + 2);
}

static void one_change_of_work_gives_nothing_up(struct kunit *test)
{
	struct cache *cache = cache_new(test);

	round_of(cache, FILES);
	KUNIT_EXPECT_EQ(test, round_of(cache, 100), 100);
	KUNIT_EXPECT_EQ(test, round_of(cache, 100), 0);
}

static void a_loop_that_shrinks_to_fit_is_soon_cached(struct kunit *test)
{
	struct cache *cache = cache_new(test);

	for (u32 round = 0; round < 4; round++)
		round_of(cache, FILES);
	round_of(cache, 100);
	round_of(cache, 100);
	KUNIT_EXPECT_EQ(test, round_of(cache, 100), 0);
}

static void a_file_that_is_used_again_soon_or_by_another_is_kept(struct kunit *test)
{
	struct cache *cache = cache_new(test);

	for (u32 round = 0; round < 4; round++) {
		open_file(cache, 0);
		KUNIT_EXPECT_FALSE(test, cache->laps[0].spent);
		round_of(cache, FILES);
	}
	KUNIT_EXPECT_TRUE(test, cache->laps[1].spent);
	fr_loop_open(&(struct fr_loop){}, &cache->laps[1], (struct fr_lap){ .tag = 1, .owner = 2 }, 1,
		     false);
	KUNIT_EXPECT_FALSE(test, cache->laps[1].spent);
}

static struct kunit_case cases[] = {
	KUNIT_CASE(from_its_third_round_a_loop_reads_only_what_does_not_fit),
	KUNIT_CASE(one_change_of_work_gives_nothing_up),
	KUNIT_CASE(a_loop_that_shrinks_to_fit_is_soon_cached),
	KUNIT_CASE(a_file_that_is_used_again_soon_or_by_another_is_kept),
	{}
};

static struct kunit_suite suite = { .name = "foreread-loop", .test_cases = cases };

kunit_test_suite(suite);
