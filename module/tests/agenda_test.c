// SPDX-License-Identifier: GPL-2.0
#include <kunit/test.h>

#include "../core/agenda.h"

/* "/t" has @width folders, listed in a scrambled order, and each of those has "/x". */
struct crawl {
	struct fr_agenda agenda;
	u32 width;
	u32 reads;
	u32 foreseen;
	char name[16];
};

static struct fr_name folder(struct crawl *crawl, u32 number, const char *below)
{
	snprintf(crawl->name, sizeof(crawl->name), "/t/%04u%s", number % 10000, below);
	return fr_name_of(crawl->name);
}

static u32 listed_at(const struct crawl *crawl, u32 place)
{
	return place * 37 % crawl->width;
}

static void read_rest(struct crawl *crawl, const struct fr_stop *stop)
{
	const bool by_name = fr_agenda_is_by_name(&crawl->agenda);
	u64 after = stop->key;
	bool begun = false;
	u32 added = 0;

	for (u32 place = 0; place < crawl->width && added < FR_STOP_FANOUT; place++) {
		const struct fr_name name = folder(crawl, by_name ? place : listed_at(crawl, place), "");

		if (begun)
			after = fr_agenda_add(&crawl->agenda, after, name, false);
		added += begun;
		if (added == FR_STOP_FANOUT)
			fr_agenda_add(&crawl->agenda, after, name, true);
		begun |= fr_name_equal(name, fr_stop_name(stop));
	}
}

static void visit(struct crawl *crawl, struct fr_name dir, bool waited)
{
	struct fr_stop *stop = fr_agenda_visit(&crawl->agenda, dir, waited);

	crawl->foreseen += stop && stop->state == FR_STOP_READ;
	while ((stop = fr_agenda_ask(&crawl->agenda))) {
		struct fr_stop copy = *stop;

		stop->state = FR_STOP_READ;
		stop->load.requests = 1;
		crawl->reads += !copy.rest;
		if (copy.length != strlen("/t/0000"))
			continue;
		memcpy(copy.text + copy.length, "/x", 2);
		if (copy.rest)
			read_rest(crawl, &copy);
		else
			fr_agenda_add(&crawl->agenda, copy.key,
				      (struct fr_name){ copy.text, copy.length + 2 }, false);
	}
}

static void visit_folder(struct crawl *crawl, u32 number, bool waited)
{
	visit(crawl, folder(crawl, number, ""), waited);
	visit(crawl, folder(crawl, number, "/x"), waited);
}

static struct crawl *crawl_new(struct kunit *test, u32 width)
{
	struct crawl *crawl = kunit_kzalloc(test, sizeof(*crawl), GFP_KERNEL);

	KUNIT_ASSERT_NOT_NULL(test, crawl);
	crawl->width = width;
	fr_agenda_init(&crawl->agenda);
	visit(crawl, fr_name_of("/t"), true);
	return crawl;
}

static void a_tree_wider_than_the_agenda_is_foreseen_and_read_once(struct kunit *test)
{
	struct crawl *crawl = crawl_new(test, 1000);

	for (u32 place = 0; place < 1000; place++) {
		visit_folder(crawl, listed_at(crawl, place), false);
		visit(crawl, fr_name_of("/t"), false);
	}
	KUNIT_EXPECT_EQ(test, crawl->foreseen, 1999);
	KUNIT_EXPECT_EQ(test, crawl->reads, 2000);
	KUNIT_EXPECT_EQ(test, crawl->agenda.lead, FR_LEAD_MOST);
	KUNIT_EXPECT_FALSE(test, crawl->agenda.stats);
}

static void the_order_of_names_is_soon_found(struct kunit *test)
{
	struct crawl *crawl = crawl_new(test, 200);

	for (u32 number = 0; number < 200; number++)
		visit_folder(crawl, number, false);
	KUNIT_EXPECT_TRUE(test, fr_agenda_is_by_name(&crawl->agenda));
	KUNIT_EXPECT_GE(test, crawl->foreseen, 395);
	KUNIT_EXPECT_LE(test, crawl->reads, 420);
}

static void one_listing_or_unrelated_ones_read_nothing(struct kunit *test)
{
	struct crawl *crawl = crawl_new(test, 200);

	visit(crawl, fr_name_of("/usr/lib"), true);
	visit(crawl, fr_name_of("/etc/ssl"), true);
	KUNIT_EXPECT_EQ(test, crawl->reads, 0);
}

static void a_process_that_prunes_keeps_a_short_lead(struct kunit *test)
{
	struct crawl *crawl = crawl_new(test, 1000);

	for (u32 place = 0; place < 1000; place += 20)
		visit(crawl, folder(crawl, listed_at(crawl, place), ""), false);
	KUNIT_EXPECT_EQ(test, crawl->agenda.lead, FR_LEAD_LEAST);
	KUNIT_EXPECT_LE(test, crawl->reads, 50 * (1 + FR_LEAD_LEAST));
}

static void a_limit_of_depth_is_learnt(struct kunit *test)
{
	struct crawl *crawl = crawl_new(test, 200);

	for (u32 place = 0; place < 200; place++)
		visit(crawl, folder(crawl, listed_at(crawl, place), ""), false);
	KUNIT_EXPECT_GE(test, crawl->foreseen, 190);
	KUNIT_EXPECT_LE(test, crawl->reads, 210);
}

static void a_wait_between_listings_that_were_ready_asks_for_inodes(struct kunit *test)
{
	struct crawl *crawl = crawl_new(test, 200);

	visit_folder(crawl, listed_at(crawl, 0), true);
	KUNIT_EXPECT_FALSE(test, crawl->agenda.stats);
	visit_folder(crawl, listed_at(crawl, 1), true);
	KUNIT_EXPECT_TRUE(test, crawl->agenda.stats);
}

static struct kunit_case cases[] = {
	KUNIT_CASE(a_tree_wider_than_the_agenda_is_foreseen_and_read_once),
	KUNIT_CASE(the_order_of_names_is_soon_found),
	KUNIT_CASE(one_listing_or_unrelated_ones_read_nothing),
	KUNIT_CASE(a_process_that_prunes_keeps_a_short_lead),
	KUNIT_CASE(a_limit_of_depth_is_learnt),
	KUNIT_CASE(a_wait_between_listings_that_were_ready_asks_for_inodes),
	{}
};

static struct kunit_suite suite = { .name = "foreread-agenda", .test_cases = cases };

kunit_test_suite(suite);
