// SPDX-License-Identifier: GPL-2.0
#include <kunit/test.h>

#include "../core/path.h"

#define N fr_name_of
#define EXPECT_NAME(test, name, text) KUNIT_EXPECT_TRUE(test, fr_name_equal(name, N(text)))

static void splits_names(struct kunit *test)
{
	EXPECT_NAME(test, fr_path_dir(N("/a/b.tar.gz")), "/a");
	EXPECT_NAME(test, fr_path_dir(N("/a")), "");
	EXPECT_NAME(test, fr_path_base(N("/a/b.tar.gz")), "b.tar.gz");
	EXPECT_NAME(test, fr_path_extension(N("b.tar.gz")), ".gz");
	EXPECT_NAME(test, fr_path_extension(N("Makefile")), "");
	EXPECT_NAME(test, fr_path_stem(N("b.tar.gz")), "b.tar");
}

static void shares_only_whole_components(struct kunit *test)
{
	KUNIT_EXPECT_EQ(test, fr_path_shared_tail(N("/x/mylib/a.c"), N("/y/lib/a.c")), 4);
	KUNIT_EXPECT_EQ(test, fr_path_shared_tail(N("/lib/a.c"), N("/usr/lib/a.c")), 8);
	KUNIT_EXPECT_EQ(test, fr_path_shared_tail(N("/ba.c"), N("/ca.c")), 0);
	KUNIT_EXPECT_EQ(test, fr_path_shared_dir(N("/usr/lib/a"), N("/usr/lib64/a")), 4);
	KUNIT_EXPECT_TRUE(test, fr_path_is_below(N("/usr/lib/a"), N("/usr/lib")));
	KUNIT_EXPECT_FALSE(test, fr_path_is_below(N("/usr/lib64/a"), N("/usr/lib")));
}

static void orders_by_unsigned_bytes_from_the_end(struct kunit *test)
{
	KUNIT_EXPECT_LT(test, fr_path_compare_tails(N("/z/a"), N("/a/b")), 0);
	KUNIT_EXPECT_LT(test, fr_path_compare_tails(N("/a"), N("/b/a")), 0);
	KUNIT_EXPECT_GT(test, fr_path_compare_tails(N("/\xff"), N("/a")), 0);
	KUNIT_EXPECT_EQ(test, fr_path_compare_tails(N("/a"), N("/a")), 0);
}

static void bounds_the_features_of_a_deep_path(struct kunit *test)
{
	const struct fr_name deep = N("/a/b/c/d/e/f/g/h/i/j/k/l/m/n/o/p/q/r/s/t");
	u16 buckets[FR_MAX_FEATURES];

	KUNIT_EXPECT_EQ(test, fr_path_features(deep, false, buckets), FR_MAX_FEATURES);
	KUNIT_EXPECT_EQ(test, fr_path_features(N("/a/b/a"), true, buckets), 3);
	KUNIT_EXPECT_EQ(test, buckets[0], buckets[2]);
	KUNIT_EXPECT_NE(test, buckets[0], buckets[1]);
}

static struct kunit_case cases[] = {
	KUNIT_CASE(splits_names),
	KUNIT_CASE(shares_only_whole_components),
	KUNIT_CASE(orders_by_unsigned_bytes_from_the_end),
	KUNIT_CASE(bounds_the_features_of_a_deep_path),
	{}
};

static struct kunit_suite suite = { .name = "foreread-path", .test_cases = cases };

kunit_test_suite(suite);
