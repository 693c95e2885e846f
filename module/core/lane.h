/* SPDX-License-Identifier: GPL-2.0 */
/* What reading costs on one device for one I/O cgroup.  Times are nanoseconds. */
#ifndef FR_LANE_H
#define FR_LANE_H

#include "env.h"

/* An amount of reading. */
struct fr_load {
	u32 requests;
	u32 blocks;
};

/* The time that one of each takes from everybody else. */
struct fr_price {
	u64 request;
	u64 block;
};

/* Fading sums: of the time that flights were held up, and of what they carried. */
struct fr_evidence {
	u64 time;
	u64 amount;
};

/**
 * struct fr_lane - the way from one cgroup to one device
 * @price: the quotients of the next two, but no less than @least
 * @least: the CPU's share, or what the next two imply
 * @limit: the price that the cgroup's io.max sets, or zeroes
 * @depth: how many requests the device takes at once, or 0 if that is not known
 * @requests: the evidence on requests
 * @blocks: and on blocks
 * @latency: of a small read that meets no queue, or 0 before the first
 * @landed: when a flight last did
 * @flying: what is under way
 */
struct fr_lane {
	struct fr_price price;
	struct fr_price least;
	struct fr_price limit;
	u32 depth;
	struct fr_evidence requests;
	struct fr_evidence blocks;
	u64 latency;
	u64 landed;
	struct fr_load flying;
};

/**
 * struct fr_flight - reads that are sent together and waited for together
 * @load: what they carry
 * @sent: when
 * @landed: when the last had come
 * @busy: how much of that time their sender had a CPU, or waited for one
 * @trips: how many times it waited; more than once only for lookups
 * @timed: it began and ended with its reads, as a lookup need not
 * @alone: no other flight was under way when it was sent
 */
struct fr_flight {
	struct fr_load load;
	u64 sent;
	u64 landed;
	u64 busy;
	u32 trips;
	bool timed;
	bool alone;
};

static inline u64 fr_cost(struct fr_price price, struct fr_load load)
{
	return load.requests * price.request + load.blocks * price.block;
}

static inline struct fr_load fr_load_add(struct fr_load a, struct fr_load b)
{
	return (struct fr_load){ a.requests + b.requests, a.blocks + b.blocks };
}

static inline struct fr_load fr_load_less(struct fr_load a, struct fr_load b)
{
	return (struct fr_load){ a.requests - b.requests, a.blocks - b.blocks };
}

void fr_lane_init(struct fr_lane *lane);
void fr_lane_limit(struct fr_lane *lane, struct fr_price limit, u32 depth);
void fr_lane_learn(struct fr_lane *lane, const struct fr_flight *flight);

/* Whether its price of a block comes from flights, more than from the prior. */
bool fr_lane_is_known(const struct fr_lane *lane);

/* Whether fewer and larger requests would be much cheaper. */
bool fr_lane_favours_merging(const struct fr_lane *lane);

/* The cost of @load, or the least that it could be if the lane is not known. */
u64 fr_lane_hope(const struct fr_lane *lane, struct fr_load load);

/* The credit that a lookup needs before it may begin. */
u64 fr_lane_deposit(const struct fr_lane *lane);

/* How much cost may be in flight. */
u64 fr_lane_window(const struct fr_lane *lane);

/* The part of @load's cost that is the storage's time and not the CPU's. */
u64 fr_lane_occupancy(const struct fr_lane *lane, struct fr_load load);

/* How long a program would wait if it had to ask for @load itself. */
u64 fr_lane_wait(const struct fr_lane *lane, struct fr_load load);

/* Whether to read @load on a guess whose probability has this @logit. */
bool fr_lane_pays(const struct fr_lane *lane, struct fr_load load, s32 logit);

#endif
