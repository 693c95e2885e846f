// SPDX-License-Identifier: GPL-2.0
/*
 * The model.  Storage answers after a fixed latency until it is saturated, and
 * from then on reads queue.  Time in a queue is time that the storage could not
 * give to anybody else, so that time is the price:
 *
 *	held up = min(flight time - latency, time since the last landing)
 *	price   = sum of held up / sum of what was carried
 *	window  = 3/2 latency + 1 ms, of cost in flight
 *
 * The second term of the minimum counts a stall once, however many flights sit in
 * it.  A rate would not do, as it does for BBR: caps are token buckets, which are
 * as fast as the device for a while and then stand still.
 *
 * There are no states.  A flight that meets no queue lowers the price, so more fit
 * the window, until one does meet a queue.  Other programs' reads make queues too,
 * and so the window yields to them.  A new lane starts from made-up evidence of
 * slow storage, which real flights soon outweigh.
 *
 * A flight sees the queue that it meets, and not the one that it leaves.  So where a
 * cgroup's limit or a shallow device implies a price, that is the least.
 */
#include "lane.h"

#define US		1000ULL
#define MS		(1000 * US)

/* What the CPU spends on finding a file, and on a page, if the guess is wrong. */
#define CPU_REQUEST	(40 * US)
#define CPU_BLOCK	(7 * US)
#define CPU_PRICE	((struct fr_price){ CPU_REQUEST, CPU_BLOCK })
#define DEAR_REQUEST	(3 * CPU_REQUEST)

/* The first flights take storage for 1,000 requests and 20 MiB a second. */
#define PRIOR_REQUEST	(1 * MS)
#define PRIOR_BLOCK	(200 * US)
#define PRIOR_BLOCKS	12
#define KNOWN_BLOCKS	256

/* Evidence fades over so many flights: more than a cap's burst holds. */
#define MEMORY		128
/* It also loses half its weight in each such pause, as a cap may have changed. */
#define PAUSE		(1000 * MS)
/* Amounts are fixed-point, so that they can fade. */
#define ONE		256ULL

/* A first flight that took longer has more likely met a queue. */
#define FIRST_LATENCY	(20 * MS)
#define FIRST_WINDOW	(4 * MS)
#define SMALL_BLOCKS	16
/* Anything longer says no more, and would overflow the products below. */
#define LONGEST		(4000 * MS)

/* The kernel's own readahead makes about one trip for so many blocks. */
#define STOCK_BLOCKS	48

/* To find one inode, ext4 reads so many blocks, and a limit counts each as a request. */
#define INODE_BLOCKS	32

static void reprice(struct fr_lane *lane)
{
	const u64 turn = lane->depth ? div64_u64(lane->latency ?: FIRST_WINDOW, lane->depth) : 0;
	const u64 request = max(lane->limit.request, turn);

	lane->least.request = clamp(request, CPU_REQUEST, LONGEST);
	lane->least.block = clamp(lane->limit.block, CPU_BLOCK, LONGEST);
	lane->price.request = max(div64_u64(lane->requests.time * ONE, lane->requests.amount),
				  lane->least.request);
	lane->price.block = max(div64_u64(lane->blocks.time * ONE, lane->blocks.amount),
				lane->least.block);
}

void fr_lane_limit(struct fr_lane *lane, struct fr_price limit, u32 depth)
{
	lane->limit = limit;
	lane->depth = depth;
	reprice(lane);
}

void fr_lane_init(struct fr_lane *lane)
{
	*lane = (struct fr_lane){
		.requests = { PRIOR_REQUEST, ONE },
		.blocks = { PRIOR_BLOCK * PRIOR_BLOCKS, PRIOR_BLOCKS * ONE },
	};
	reprice(lane);
}

/* A plain minimum would take one hit in the device's own cache for the rule. */
static void learn_latency(struct fr_lane *lane, const struct fr_flight *flight, u64 time)
{
	if (!lane->latency)
		lane->latency = clamp(time, US, FIRST_LATENCY);
	else if (time < lane->latency)
		lane->latency -= (lane->latency - time) / (2 * time < lane->latency ? 2 : 4);
	else if (flight->alone && flight->load.requests == 1 && flight->load.blocks <= SMALL_BLOCKS)
		lane->latency += min(time - lane->latency, lane->latency) / 16;
}

static void add_evidence(struct fr_evidence *evidence, u64 time, u32 amount, u64 pause)
{
	for (; pause >= PAUSE && evidence->amount > 16 * ONE; pause -= PAUSE)
		*evidence = (struct fr_evidence){ evidence->time / 2, evidence->amount / 2 };
	evidence->time += time - evidence->time / MEMORY;
	evidence->amount += amount * ONE - evidence->amount / MEMORY;
}

void fr_lane_learn(struct fr_lane *lane, const struct fr_flight *flight)
{
	const u64 time = min(flight->landed - flight->sent, LONGEST);
	const u64 pause = flight->landed - min(lane->landed, flight->landed);
	const struct fr_load load = flight->load;
	const u64 known = load.requests * (lane->least.request - CPU_REQUEST);
	u64 held_up, foreseen, share;

	if (flight->timed || !lane->latency)
		learn_latency(lane, flight, div64_u64(time, flight->trips));
	/* An eighth more is jitter. */
	held_up = time - min(time, flight->busy + flight->trips * lane->latency * 9 / 8);
	held_up = min(held_up, pause);
	foreseen = min(held_up, known);
	held_up -= foreseen;
	/* Other blame is shared as the rest of the prices stands.  Flights' sizes tell the two apart. */
	share = div64_u64((load.requests * lane->price.request - known) * ONE,
			  fr_cost(lane->price, load) - known + 1);
	add_evidence(&lane->requests, foreseen + held_up * share / ONE, load.requests, pause);
	add_evidence(&lane->blocks, held_up * (ONE - share) / ONE, load.blocks, pause);
	lane->landed += pause;
	reprice(lane);
}

bool fr_lane_is_known(const struct fr_lane *lane)
{
	return lane->blocks.amount >= KNOWN_BLOCKS * ONE;
}

/* A cgroup's limit counts requests before they are merged. */
bool fr_lane_favours_merging(const struct fr_lane *lane)
{
	return lane->price.request >= DEAR_REQUEST && 2 * lane->limit.request < lane->price.request;
}

u64 fr_lane_hope(const struct fr_lane *lane, struct fr_load load)
{
	return fr_cost(fr_lane_is_known(lane) ? lane->price : lane->least, load);
}

/* Half of the worst, so that a mild limit does not silence every source. */
u64 fr_lane_deposit(const struct fr_lane *lane)
{
	return max(lane->limit.request, lane->limit.block) * INODE_BLOCKS / 2;
}

u64 fr_lane_window(const struct fr_lane *lane)
{
	return lane->latency ? lane->latency * 3 / 2 + MS : FIRST_WINDOW;
}

u64 fr_lane_occupancy(const struct fr_lane *lane, struct fr_load load)
{
	return fr_cost(lane->price, load) - fr_cost(CPU_PRICE, load);
}

u64 fr_lane_wait(const struct fr_lane *lane, struct fr_load load)
{
	const struct fr_price trips = { lane->latency - min(lane->latency, CPU_REQUEST),
					div64_u64(lane->latency, STOCK_BLOCKS) };

	return max(fr_cost(trips, load), fr_lane_occupancy(lane, load));
}

/* p * wait > (1 - p) * cost.  The odds double with each 0.69 of the logit. */
bool fr_lane_pays(const struct fr_lane *lane, struct fr_load load, s32 logit)
{
	const s32 doublings = clamp(logit * 3 / (2 << FR_LOGIT_BITS), -8, 8);

	return !lane->latency ||
	       fr_lane_wait(lane, load) << (8 + doublings) >= fr_cost(lane->price, load) << 8;
}
