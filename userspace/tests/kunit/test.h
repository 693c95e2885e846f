/* SPDX-License-Identifier: GPL-2.0 */
/* Enough of KUnit, on cmocka, to run the core's suites in user space too. */
#ifndef FR_KUNIT_TEST_H
#define FR_KUNIT_TEST_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>

#include <cmocka.h>
#include <glib.h>

struct kunit {
	GPtrArray *allocations;
};

struct kunit_case {
	void (*run)(struct kunit *test);
	const char *name;
};

struct kunit_suite {
	const char *name;
	struct kunit_case *test_cases;
};

#define GFP_KERNEL 0

static inline void *kunit_kzalloc(struct kunit *test, size_t size, int flags)
{
	g_ptr_array_add(test->allocations, g_malloc0(size));
	return g_ptr_array_index(test->allocations, test->allocations->len - 1);
}

static inline void kunit_run_case(void **state)
{
	struct kunit test = { g_ptr_array_new_with_free_func(g_free) };

	((const struct kunit_case *)*state)->run(&test);
	g_ptr_array_unref(test.allocations);
}

static inline int kunit_run_suite(const struct kunit_suite *suite)
{
	g_autoptr(GArray) tests = g_array_new(FALSE, TRUE, sizeof(struct CMUnitTest));

	for (struct kunit_case *one = suite->test_cases; one->run; one++) {
		struct CMUnitTest test = { one->name, kunit_run_case, .initial_state = one };

		g_array_append_val(tests, test);
	}
	return _cmocka_run_group_tests(suite->name, (void *)tests->data, tests->len, NULL, NULL);
}

#define KUNIT_CASE(function)		{ function, #function }
#define kunit_test_suite(suite)		int main(void) { return kunit_run_suite(&(suite)); }

#define KUNIT_EXPECT_TRUE(test, a)	assert_true(a)
#define KUNIT_EXPECT_FALSE(test, a)	assert_false(a)
#define KUNIT_EXPECT_NULL(test, a)	assert_null(a)
#define KUNIT_EXPECT_NOT_NULL(test, a)	assert_non_null(a)
#define KUNIT_EXPECT_STREQ(test, a, b)	assert_string_equal(a, b)
#define KUNIT_EXPECT_EQ(test, a, b)	assert_int_equal(a, b)
#define KUNIT_EXPECT_NE(test, a, b)	assert_int_not_equal(a, b)
#define KUNIT_EXPECT_LT(test, a, b)	assert_true((a) < (b))
#define KUNIT_EXPECT_LE(test, a, b)	assert_true((a) <= (b))
#define KUNIT_EXPECT_GT(test, a, b)	assert_true((a) > (b))
#define KUNIT_EXPECT_GE(test, a, b)	assert_true((a) >= (b))

#define KUNIT_ASSERT_TRUE		KUNIT_EXPECT_TRUE
#define KUNIT_ASSERT_NULL		KUNIT_EXPECT_NULL
#define KUNIT_ASSERT_NOT_NULL		KUNIT_EXPECT_NOT_NULL
#define KUNIT_ASSERT_EQ			KUNIT_EXPECT_EQ
#define KUNIT_ASSERT_LE			KUNIT_EXPECT_LE
#define KUNIT_ASSERT_GT			KUNIT_EXPECT_GT

#endif
