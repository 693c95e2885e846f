// SPDX-License-Identifier: GPL-2.0
#include <kunit/test.h>

#include "../core/set.h"

#define MS	1000000ULL
#define ROOM	1000000ULL

/* Each is a millisecond after the last, and in the next of so many @folders. */
static void miss(struct fr_set *set, u32 count, u32 folders, u64 ran)
{
	char name[32];

	for (u32 i = 0; i < count; i++) {
		snprintf(name, sizeof(name), "/set/%u/%u.jpg", i % folders, i);
		fr_set_miss(set, &(struct fr_touch){ .path = fr_name_of(name), .now = set->missed + 1 },
			    ran);
	}
}

static enum fr_set_step step(const struct fr_set *set, struct fr_census census)
{
	struct fr_lane lane;

	fr_lane_init(&lane);
	return fr_set_step(set, &census, &lane, ROOM);
}

static void misses_tell_a_folder_from_a_set_of_them(struct kunit *test)
{
	struct fr_set one = {}, many = {}, few = {};

	miss(&one, FR_SET_MISSES, 1, 0);
	miss(&many, FR_SET_MISSES, 20, 0);
	miss(&few, 20, 20, 0);
	KUNIT_EXPECT_EQ(test, one.scope, FR_SET_FOLDER);
	KUNIT_EXPECT_EQ(test, many.scope, FR_SET_FOLDERS);
	KUNIT_EXPECT_EQ(test, step(&many, (struct fr_census){}), FR_SET_TASTE);
	KUNIT_EXPECT_EQ(test, step(&few, (struct fr_census){}), FR_SET_WAIT);
	miss(&one, 2, 2, 0);
	KUNIT_EXPECT_EQ(test, one.scope, FR_SET_NONE);
	KUNIT_EXPECT_EQ(test, one.rent.trips, 0);
}

static void computing_is_no_rent(struct kunit *test)
{
	struct fr_set set = {};

	miss(&set, 101, 20, MS * 3 / 4);
	KUNIT_EXPECT_EQ(test, set.rent.waited, 25 * MS);
}

static void the_census_keeps_pace_with_the_rent(struct kunit *test)
{
	const struct fr_census census = { 20000, false, FR_SET_TASTES, 4, 4 };
	struct fr_set set = {};

	miss(&set, 100, 20, 0);
	KUNIT_EXPECT_EQ(test, step(&set, census), FR_SET_WAIT);
	miss(&set, 200, 20, 0);
	KUNIT_EXPECT_EQ(test, step(&set, census), FR_SET_COUNT);
}

static void a_set_must_fit_and_be_read(struct kunit *test)
{
	struct fr_set set = {};

	miss(&set, 100, 20, 0);
	KUNIT_EXPECT_EQ(test, step(&set, (struct fr_census){ 7000, true, 4, 400, 400 }), FR_SET_PRICE);
	KUNIT_EXPECT_EQ(test, step(&set, (struct fr_census){ 8000, true, 4, 400, 400 }), FR_SET_LEAVE);
	KUNIT_EXPECT_EQ(test, step(&set, (struct fr_census){ 7000, true, 4, 0, 400 }), FR_SET_LEAVE);
}

static void a_reader_of_heads_gets_heads(struct kunit *test)
{
	KUNIT_EXPECT_EQ(test, fr_set_head(&(struct fr_census){ 100, true, 4, 16, 400 }), 4);
	KUNIT_EXPECT_GT(test, fr_set_head(&(struct fr_census){ 100, true, 4, 400, 400 }), 100);
}

static struct kunit_case cases[] = {
	KUNIT_CASE(misses_tell_a_folder_from_a_set_of_them),
	KUNIT_CASE(computing_is_no_rent),
	KUNIT_CASE(the_census_keeps_pace_with_the_rent),
	KUNIT_CASE(a_set_must_fit_and_be_read),
	KUNIT_CASE(a_reader_of_heads_gets_heads),
	{}
};

static struct kunit_suite suite = { .name = "foreread-set", .test_cases = cases };

kunit_test_suite(suite);
