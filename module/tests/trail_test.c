// SPDX-License-Identifier: GPL-2.0
#include <kunit/test.h>

#include "../core/trail.h"

struct bench {
	struct fr_trail trail;
	struct fr_touch touch;
	struct fr_stride stride;
	bool known;
	bool in_order;
	u32 files;
	u32 sweeps;
};

static struct bench *bench_new(struct kunit *test)
{
	struct bench *bench = kunit_kzalloc(test, sizeof(*bench), GFP_KERNEL);

	KUNIT_ASSERT_NOT_NULL(test, bench);
	bench->in_order = true;
	return bench;
}

/* Touches @count new files, settles each sweep at once, and returns the last touch's reach. */
static u32 touch(struct bench *bench, const char *dir, const char *kind, u32 count)
{
	char name[64];

	while (count--) {
		snprintf(name, sizeof(name), "%s/%u%s", dir, bench->files++, kind);
		fr_trail_add(&bench->trail, fr_name_of(name), bench->known);
		bench->stride = fr_trail_ask(&bench->trail, &bench->touch);
		if (bench->stride.reach) {
			fr_trail_settle(&bench->trail, bench->stride, bench->in_order);
			bench->sweeps++;
		}
	}
	return bench->stride.reach;
}

static void starts_on_unknown_files_of_one_directory(struct kunit *test)
{
	struct bench *bench = bench_new(test);

	bench->known = true;
	touch(bench, "/t/a", ".c", 2 * FR_TRAIL);
	bench->known = false;
	touch(bench, "/t/a", ".c", FR_TRAIL - 1);
	touch(bench, "/t/b", ".c", FR_TRAIL - 1);
	KUNIT_EXPECT_EQ(test, bench->sweeps, 0);
	KUNIT_EXPECT_EQ(test, touch(bench, "/t/b", ".c", 1), FR_REACH_FIRST);
	KUNIT_EXPECT_STREQ(test, fr_trail_name(&bench->trail, FR_TRAIL - 1).text, "/t/b/18.c");
	KUNIT_EXPECT_EQ(test, bench->trail.top, strlen("/t/b"));
}

static void doubles_for_a_brisk_reader_and_halves_on_a_miss(struct kunit *test)
{
	struct bench *bench = bench_new(test);

	touch(bench, "/t", ".c", FR_TRAIL);
	bench->touch.now += 5000;
	KUNIT_EXPECT_EQ(test, touch(bench, "/t", ".c", FR_REACH_FIRST / 2), FR_REACH_FIRST);
	KUNIT_EXPECT_EQ(test, touch(bench, "/t", ".c", FR_REACH_FIRST / 2), 2 * FR_REACH_FIRST);
	KUNIT_EXPECT_EQ(test, bench->stride.issued, FR_REACH_FIRST / 2);
	touch(bench, "/t", ".c", 4 * FR_REACH_MOST);
	KUNIT_EXPECT_EQ(test, bench->trail.reach, FR_REACH_MOST);
	KUNIT_EXPECT_TRUE(test, fr_trail_is_sure(&bench->trail, bench->touch.now));
	KUNIT_EXPECT_FALSE(test, fr_trail_is_sure(&bench->trail, bench->touch.now + 5000));

	bench->touch.missed = true;
	KUNIT_EXPECT_EQ(test, touch(bench, "/t", ".c", 1), FR_REACH_MOST / 2);
	KUNIT_EXPECT_EQ(test, bench->stride.issued, 0);
}

static void a_new_kind_or_folder_explains_a_miss(struct kunit *test)
{
	struct bench *bench = bench_new(test);
	const struct fr_name other = fr_name_of("/t/a/x.bin");
	static const char *const kinds[] = { ".py", ".rb", ".pl", ".sh", ".txt", ".md" };

	bench->touch.missed = true;
	touch(bench, "/t/a", ".c", FR_TRAIL);
	KUNIT_EXPECT_EQ(test, touch(bench, "/t/a", ".h", 1), FR_REACH_FIRST);
	KUNIT_EXPECT_FALSE(test, bench->trail.roams);
	KUNIT_EXPECT_EQ(test, touch(bench, "/t/b", ".h", 1), FR_REACH_FIRST);
	KUNIT_EXPECT_TRUE(test, bench->trail.roams);
	KUNIT_EXPECT_EQ(test, bench->trail.top, strlen("/t"));

	for (u32 i = 0; i < ARRAY_SIZE(kinds); i++) {
		KUNIT_EXPECT_FALSE(test, fr_trail_wants(&bench->trail, other));
		touch(bench, "/t/b", kinds[i], 1);
	}
	KUNIT_EXPECT_TRUE(test, fr_trail_wants(&bench->trail, other));
}

static void a_jump_moves_the_top(struct kunit *test)
{
	struct bench *bench = bench_new(test);

	touch(bench, "/t/a", ".c", 4 * FR_REACH_MOST);
	bench->in_order = false;
	touch(bench, "/u/b", ".c", 1);
	bench->in_order = true;
	KUNIT_EXPECT_EQ(test, touch(bench, "/u/b", ".c", FR_TRAIL), FR_REACH_MOST / 2);
	KUNIT_EXPECT_EQ(test, bench->trail.top, strlen("/u/b"));
}

static void futile_tries_grow_rare(struct kunit *test)
{
	struct bench *bench = bench_new(test);

	bench->touch.missed = true;
	bench->in_order = false;
	touch(bench, "/t", ".c", 10000);
	KUNIT_EXPECT_GT(test, bench->sweeps, 0);
	KUNIT_EXPECT_LT(test, bench->sweeps, 16);

	/* In order, but nothing arrives, as when the budget is spent. */
	*bench = (struct bench){ .touch.missed = true, .in_order = true };
	touch(bench, "/t", ".c", 10000);
	KUNIT_EXPECT_LT(test, bench->sweeps, 32);
}

static struct kunit_case cases[] = {
	KUNIT_CASE(starts_on_unknown_files_of_one_directory),
	KUNIT_CASE(doubles_for_a_brisk_reader_and_halves_on_a_miss),
	KUNIT_CASE(a_new_kind_or_folder_explains_a_miss),
	KUNIT_CASE(a_jump_moves_the_top),
	KUNIT_CASE(futile_tries_grow_rare),
	{}
};

static struct kunit_suite suite = { .name = "foreread-trail", .test_cases = cases };

kunit_test_suite(suite);
