// SPDX-License-Identifier: GPL-2.0
/* The governor's deciding parts, against simulated storage. */
#include <kunit/test.h>

#include "../core/courtesy.h"
#include "../core/rent.h"

#define US	1000ULL
#define MS	(1000 * US)
#define FLIGHTS	256

/* It serves one request after another, and may have saved up @burst of unused time. */
struct storage {
	u64 latency;
	struct fr_price price;
	u64 burst;
};

static const struct storage generous = { MS, { 10 * US, 16 * US }, 20 * MS };
static const struct storage slow = { MS, { 10 * US, 200 * US }, 20 * MS };
static const struct storage serial = { 0, { 3300 * US, 16 * US } };
static const struct storage capped = { 660 * US, { 330 * US, 30 * US } };
static const struct storage limited = { MS, { 0, 4 * MS }, 100 * MS };

struct sim {
	const struct storage *storage;
	struct fr_lane lane;
	struct fr_credit credit;
	struct fr_flight flights[FLIGHTS];
	u32 sent, landed;
	u64 now, free_at;
	bool busy;	/* a program always has a read of its own in the queue */
	u64 served;	/* the storage's time, in all */
	u64 longest;	/* flight */
};

static struct sim *sim_new(struct kunit *test, const struct storage *storage)
{
	struct sim *sim = kunit_kzalloc(test, sizeof(*sim), GFP_KERNEL);

	KUNIT_ASSERT_NOT_NULL(test, sim);
	sim->storage = storage;
	sim->now = 1000 * MS;
	sim->credit.faded = sim->now;
	fr_lane_init(&sim->lane);
	return sim;
}

static void send(struct sim *sim)
{
	const struct fr_load load = { 1, sim->sent % 3 ? 2 : 12 };
	const u64 time = fr_cost(sim->storage->price, load);

	sim->free_at = max(sim->free_at, sim->busy ? sim->now + time : sim->now - sim->storage->burst);
	sim->free_at += time;
	sim->served += time;
	sim->flights[sim->sent++ % FLIGHTS] = (struct fr_flight){
		load, sim->now, max(sim->free_at, sim->now) + sim->storage->latency,
		.trips = 1, .timed = true, .alone = !sim->lane.flying.requests
	};
	sim->lane.flying = fr_load_add(sim->lane.flying, load);
	fr_credit_stake(&sim->credit, load);
}

static bool may_send(struct sim *sim)
{
	return sim->sent - sim->landed < FLIGHTS &&
	       fr_cost(sim->lane.price, sim->lane.flying) < fr_lane_window(&sim->lane) &&
	       fr_credit_left(&sim->credit, &sim->lane, sim->now) > 0;
}

/* A source that always has more to guess, and is always @right or always wrong. */
static void run(struct sim *sim, u64 time, bool right)
{
	for (const u64 end = sim->now + time; sim->now < end;) {
		const struct fr_flight *flight = &sim->flights[sim->landed % FLIGHTS];

		while (may_send(sim))
			send(sim);
		if (sim->sent == sim->landed) {
			sim->now += MS;
			continue;
		}
		sim->landed++;
		sim->now = flight->landed;
		sim->longest = max(sim->longest, flight->landed - flight->sent);
		sim->lane.flying = fr_load_less(sim->lane.flying, flight->load);
		fr_lane_learn(&sim->lane, flight);
		if (!right)
			continue;
		fr_credit_earn(&sim->credit, &sim->lane, flight->load, false);
		fr_credit_release(&sim->credit, flight->load);
	}
}

static void right_guesses_fill_the_storage_with_a_short_queue(struct kunit *test)
{
	const struct storage *const all[] = { &generous, &slow, &serial, &capped, &limited };

	for (size_t i = 0; i < ARRAY_SIZE(all); i++) {
		struct sim *sim = sim_new(test, all[i]);
		const u64 one = all[i]->latency + fr_cost(all[i]->price, (struct fr_load){ 1, 12 });

		run(sim, 1000 * MS, true);
		KUNIT_EXPECT_GT(test, sim->served, 900 * MS);
		sim->longest = 0;
		run(sim, 1000 * MS, true);
		KUNIT_EXPECT_LT(test, sim->longest, 4 * one + MS);
	}
}

static void it_tells_dear_requests_from_dear_bytes(struct kunit *test)
{
	struct sim *requests = sim_new(test, &serial), *bytes = sim_new(test, &slow);

	run(requests, 3000 * MS, true);
	run(bytes, 3000 * MS, true);
	KUNIT_EXPECT_GT(test, requests->lane.price.request, 10 * requests->lane.price.block);
	KUNIT_EXPECT_LT(test, bytes->lane.price.request, bytes->lane.price.block);
	/* An even chance is worth it where a wrong guess is cheap, and a poor one is not. */
	KUNIT_EXPECT_TRUE(test, fr_lane_pays(&bytes->lane, (struct fr_load){ 1, 1 }, 0));
	KUNIT_EXPECT_FALSE(test, fr_lane_pays(&requests->lane, (struct fr_load){ 1, 1 },
					      -(1 << FR_LOGIT_BITS)));
}

static void wrong_guesses_cost_little_and_a_source_earns_its_way_back(struct kunit *test)
{
	const struct storage *const all[] = { &generous, &slow, &serial, &capped, &limited };

	for (size_t i = 0; i < ARRAY_SIZE(all); i++) {
		struct sim *sim = sim_new(test, all[i]);

		sim->busy = true;
		run(sim, 200 * MS, false);
		KUNIT_EXPECT_LT(test, sim->served,
				25 * MS + fr_cost(all[i]->price, (struct fr_load){ 1, 12 }));
		sim->served = 0;
		run(sim, 3000 * MS, false);
		KUNIT_EXPECT_LT(test, sim->served, 3000 * MS / 20);
		sim->served = 0;
		sim->busy = false;
		run(sim, 3000 * MS, true);
		KUNIT_EXPECT_GT(test, sim->served, 2000 * MS);
	}
}

static void it_follows_storage_that_slows_down(struct kunit *test)
{
	struct sim *sim = sim_new(test, &generous);

	run(sim, 500 * MS, true);
	sim->storage = &slow;
	run(sim, 500 * MS, true);
	sim->longest = 0;
	run(sim, 500 * MS, true);
	KUNIT_EXPECT_LT(test, sim->longest, 12 * MS);
}

static void a_silent_source_that_is_right_earns_only_from_slack(struct kunit *test)
{
	struct sim *sim = sim_new(test, &serial);

	run(sim, 200 * MS, false);
	KUNIT_EXPECT_EQ(test, fr_credit_foreseen(&sim->credit, &sim->lane), 0);
	fr_credit_ran(&sim->credit, 30 * MS);
	while (fr_credit_foreseen(&sim->credit, &sim->lane))
		;
	KUNIT_EXPECT_EQ(test, sim->credit.earned, 30 * MS);
	KUNIT_EXPECT_TRUE(test, may_send(sim));
}

static void heads_follow_what_the_program_reads(struct kunit *test)
{
	struct fr_credit credit = {};

	KUNIT_EXPECT_EQ(test, fr_credit_head(&credit, 1000), 4);
	fr_credit_tasted(&credit, 4, 1);
	KUNIT_EXPECT_EQ(test, fr_credit_head(&credit, 1000), 1);
	fr_credit_tasted(&credit, 4, 4);
	KUNIT_EXPECT_GT(test, fr_credit_head(&credit, 1000), 16);
}

/* Returns the rent that a file of 64 MiB has paid when it is bought, or after @most misses. */
static u64 rent_until_bought(struct sim *sim, u32 most)
{
	struct fr_rent rent = {};

	while (rent.trips < most &&
	       !fr_rent_or_buy(&rent, &sim->credit, &sim->lane, (struct fr_load){ 16, 16384 })) {
		rent.waited += sim->lane.latency;
		rent.trips++;
	}
	return rent.waited;
}

static void a_purchase_risks_the_rent_and_must_pay_before_the_next(struct kunit *test)
{
	struct sim *sim = sim_new(test, &generous);
	u64 price, paid;

	run(sim, 500 * MS, true);
	sim->credit = (struct fr_credit){ .faded = sim->now };
	price = fr_cost(sim->lane.price, (struct fr_load){ 16, 16384 });
	paid = rent_until_bought(sim, 5000);
	KUNIT_EXPECT_GE(test, 2 * paid, price);
	KUNIT_EXPECT_LT(test, paid, price);
	KUNIT_EXPECT_EQ(test, sim->credit.earned, paid);
	KUNIT_EXPECT_EQ(test, rent_until_bought(sim, 5000), 5000 * sim->lane.latency);
	fr_credit_spare(&sim->credit, &sim->lane, 1000);
	KUNIT_EXPECT_LT(test, rent_until_bought(sim, 5000), paid);
}

static void rare_misses_buy_nothing(struct kunit *test)
{
	struct sim *sim = sim_new(test, &generous);
	struct fr_rent rent = {};

	run(sim, 500 * MS, true);
	sim->credit = (struct fr_credit){ .faded = sim->now };
	for (u32 i = 0; i < 5000; i++) {
		rent.waited += sim->lane.latency;
		rent.trips++;
		fr_rent_age(&rent, 20 * sim->lane.latency, sim->lane.latency);
		KUNIT_EXPECT_FALSE(test, fr_rent_or_buy(&rent, &sim->credit, &sim->lane,
							(struct fr_load){ 16, 16384 }));
	}
}

static void a_small_purchase_needs_no_loan_but_credit(struct kunit *test)
{
	const struct fr_load library = { 1, 64 };
	struct sim *sim = sim_new(test, &generous);
	struct fr_rent first = { .trips = 1 }, second = first;

	run(sim, 500 * MS, true);
	sim->credit = (struct fr_credit){ .faded = sim->now };
	KUNIT_EXPECT_TRUE(test, fr_rent_or_buy(&first, &sim->credit, &sim->lane, library));
	KUNIT_EXPECT_EQ(test, sim->credit.owed, 0);
	KUNIT_EXPECT_FALSE(test, fr_rent_or_buy(&first, &sim->credit, &sim->lane, library));
	run(sim, 200 * MS, false);
	KUNIT_EXPECT_FALSE(test, fr_rent_or_buy(&second, &sim->credit, &sim->lane, library));
}

static void no_evidence_takes_a_price_below_a_limit_or_a_shallow_queue(struct kunit *test)
{
	struct sim *throttled = sim_new(test, &generous), *shallow = sim_new(test, &generous);

	fr_lane_limit(&throttled->lane, (struct fr_price){ 10 * MS, 0 }, 64);
	fr_lane_limit(&shallow->lane, (struct fr_price){}, 2);
	run(throttled, 2000 * MS, true);
	run(shallow, 500 * MS, true);
	KUNIT_EXPECT_GE(test, throttled->lane.price.request, 10 * MS);
	KUNIT_EXPECT_GE(test, shallow->lane.price.request, MS / 2);
	/* The limit would count a lookup's blocks, and merged requests, one by one. */
	KUNIT_EXPECT_GT(test, fr_lane_deposit(&throttled->lane), 100 * MS);
	KUNIT_EXPECT_EQ(test, fr_lane_deposit(&shallow->lane), 0);
	KUNIT_EXPECT_FALSE(test, fr_lane_favours_merging(&throttled->lane));
	KUNIT_EXPECT_TRUE(test, fr_lane_favours_merging(&shallow->lane));
}

/* The others send 100 reads in 100 ms, or 40 once windows are doubled more than twice. */
static void streams_go_as_deep_as_others_can_bear(struct kunit *test)
{
	struct fr_courtesy courtesy = {};
	u32 reads = 0, doublings = 0;
	u64 now = 1000 * MS;

	KUNIT_EXPECT_EQ(test, fr_courtesy_allows(&courtesy, now, reads), FR_ANY_DEPTH);
	for (u32 round = 0; round < 50; round++) {
		now += 100 * MS;
		reads += doublings > 2 ? 40 : 100;
		doublings = fr_courtesy_allows(&courtesy, now, reads);
	}
	KUNIT_EXPECT_EQ(test, doublings, 2);
	KUNIT_EXPECT_GT(test, reads, 4750);
	KUNIT_EXPECT_EQ(test, fr_courtesy_allows(&courtesy, now + 100 * MS, reads), FR_ANY_DEPTH);
}

static struct kunit_case cases[] = {
	KUNIT_CASE(right_guesses_fill_the_storage_with_a_short_queue),
	KUNIT_CASE(it_tells_dear_requests_from_dear_bytes),
	KUNIT_CASE(wrong_guesses_cost_little_and_a_source_earns_its_way_back),
	KUNIT_CASE(it_follows_storage_that_slows_down),
	KUNIT_CASE(a_silent_source_that_is_right_earns_only_from_slack),
	KUNIT_CASE(heads_follow_what_the_program_reads),
	KUNIT_CASE(a_purchase_risks_the_rent_and_must_pay_before_the_next),
	KUNIT_CASE(rare_misses_buy_nothing),
	KUNIT_CASE(a_small_purchase_needs_no_loan_but_credit),
	KUNIT_CASE(no_evidence_takes_a_price_below_a_limit_or_a_shallow_queue),
	KUNIT_CASE(streams_go_as_deep_as_others_can_bear),
	{}
};

static struct kunit_suite suite = { .name = "foreread-governor", .test_cases = cases };

kunit_test_suite(suite);
