// SPDX-License-Identifier: GPL-2.0
/* Courses and scatters, against readers whose misses are those of a simulated cache. */
#include <kunit/test.h>

#include "../core/course.h"
#include "../core/scatter.h"

#define SIZE 32768U

struct reader {
	struct fr_courses courses;
	struct fr_lane lane;
	struct fr_extent extents[FR_GUESS_EXTENTS];
	bool cached[SIZE];
	u32 misses;
	u32 fetched;
	u64 seed;
};

static struct reader *reader_new(struct kunit *test, u64 block_price)
{
	struct reader *reader = kunit_kzalloc(test, sizeof(*reader), GFP_KERNEL);

	KUNIT_ASSERT_NOT_NULL(test, reader);
	fr_lane_init(&reader->lane);
	fr_lane_limit(&reader->lane, (struct fr_price){ 0, block_price }, 0);
	reader->lane.latency = 5000000;
	return reader;
}

static u32 any(struct reader *reader, u32 limit)
{
	reader->seed = fr_mix(reader->seed, 1);
	return (u32)(reader->seed >> 32) % limit;
}

static void follow(struct kunit *test, struct reader *reader, struct fr_course *course)
{
	const struct fr_guess guess = fr_course_guess(course, &reader->lane, SIZE, reader->extents);

	KUNIT_ASSERT_LE(test, guess.nr_extents, FR_GUESS_EXTENTS);
	for (const struct fr_extent *extent = guess.extents; extent < guess.extents + guess.nr_extents;
	     extent++) {
		KUNIT_ASSERT_LE(test, (u64)extent->first + extent->count, SIZE);
		for (u32 block = extent->first; block < extent->first + extent->count; block++) {
			reader->fetched += !reader->cached[block];
			reader->cached[block] = true;
		}
	}
}

static void read_at(struct kunit *test, struct reader *reader, u32 block, u32 length)
{
	const u32 end = min(block + length, SIZE);

	while (block < end && reader->cached[block])
		block++;
	if (block == end)
		return;
	reader->misses++;
	memset(reader->cached + block, true, end - block);
	fr_courses_note(&reader->courses, &(struct fr_miss){ .block = block, .length = end - block }, 1);
	for (u32 i = 0; i < FR_COURSES; i++)
		if (fr_course_is_due(&reader->courses.all[i]))
			follow(test, reader, &reader->courses.all[i]);
}

static void strides_of_any_size_are_fetched_step_by_step(struct kunit *test)
{
	struct reader *dice = reader_new(test, 0);

	for (u32 round = 0; round < 20; round++) {
		struct reader *reader = reader_new(test, 0);
		const u32 bytes = 80000 + any(dice, 300000), steps = (SIZE - 100) * 4096 / bytes;

		read_at(test, reader, 0, 1);
		for (u32 i = 0; i < steps; i++)
			read_at(test, reader, 50 + (round % 2 ? i : steps - 1 - i) * bytes / 4096, 2);
		KUNIT_EXPECT_LT(test, reader->misses, steps / 8);
		KUNIT_EXPECT_LE(test, reader->fetched, 5 * steps);
	}
}

static void a_backward_run_misses_once_a_doubling(struct kunit *test)
{
	struct reader *reader = reader_new(test, 0);

	for (u32 block = SIZE; block > SIZE - 8192; block -= 2)
		read_at(test, reader, block - 2, 2);
	KUNIT_EXPECT_LT(test, reader->misses, 16);
	KUNIT_EXPECT_LE(test, reader->fetched, 2 * 8192 + 128);
}

static void skips_are_read_through_only_where_that_is_cheaper(struct kunit *test)
{
	struct reader *fast = reader_new(test, 16000), *slow = reader_new(test, 400000);

	for (u32 block = 0; block < SIZE; block += 12 + any(fast, 38)) {
		read_at(test, fast, block, 1);
		read_at(test, slow, block, 1);
	}
	KUNIT_EXPECT_LT(test, fast->misses, 40);
	KUNIT_EXPECT_LT(test, slow->fetched, SIZE / 50);
}

static void each_thread_has_a_course(struct kunit *test)
{
	struct reader *reader = reader_new(test, 0);

	for (u32 block = 0; block < SIZE / 8; block += 32)
		for (u32 thread = 0; thread < 8; thread++)
			read_at(test, reader, thread * 5 % 8 * (SIZE / 8) + block, 4);
	KUNIT_EXPECT_LT(test, reader->misses, 8 * 16);
}

static void random_misses_cause_next_to_no_guesses(struct kunit *test)
{
	struct reader *reader = reader_new(test, 0);

	for (u32 i = 0; i < 4000; i++)
		read_at(test, reader, any(reader, SIZE), 1);
	KUNIT_EXPECT_LT(test, reader->fetched, 4000 / 20);
}

static void a_region_holds_the_misses_but_for_a_header(struct kunit *test)
{
	struct reader *dice = reader_new(test, 0);
	struct fr_scatter part = {}, bursts = {};
	struct fr_extent region;

	fr_scatter_note(&part, &(struct fr_miss){ .block = 0 });
	KUNIT_EXPECT_EQ(test, fr_scatter_region(&part, SIZE).count, 0);
	for (u32 i = 0; i < 12; i++)
		fr_scatter_note(&part, &(struct fr_miss){ .block = 20000 + any(dice, 1000) });
	region = fr_scatter_region(&part, SIZE);
	KUNIT_EXPECT_GT(test, region.first, 19000);
	KUNIT_EXPECT_GT(test, region.count, 600);
	KUNIT_EXPECT_LT(test, region.count, 2000);
	for (u32 i = 0, at = 0; i < 4000; i++) {
		at = i % 20 ? at + 1 : any(dice, SIZE - 20);
		fr_scatter_note(&bursts, &(struct fr_miss){ .block = at });
		if (i > 200)
			KUNIT_ASSERT_GT(test, fr_scatter_region(&bursts, SIZE).count, SIZE / 3);
	}
}

static struct kunit_case cases[] = {
	KUNIT_CASE(strides_of_any_size_are_fetched_step_by_step),
	KUNIT_CASE(a_backward_run_misses_once_a_doubling),
	KUNIT_CASE(skips_are_read_through_only_where_that_is_cheaper),
	KUNIT_CASE(each_thread_has_a_course),
	KUNIT_CASE(random_misses_cause_next_to_no_guesses),
	KUNIT_CASE(a_region_holds_the_misses_but_for_a_header),
	{}
};

static struct kunit_suite suite = { .name = "foreread-courses", .test_cases = cases };

kunit_test_suite(suite);
