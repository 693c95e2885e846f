/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The gate between guesses and storage.  core/lane.c and core/credit.c decide; this
 * keeps their state, in tables of fixed size, and measures for them.  Only entering sleeps.
 */
#ifndef FR_GOVERNOR_H
#define FR_GOVERNOR_H

#include "core/rent.h"
#include "fetch/job.h"

struct seq_file;

/* Jobs that wait their turn together.  The queue's lock guards it. */
struct fr_line {
	struct list_head link;
	struct list_head jobs;
	struct list_head begun;	/* large files, which come after the others */
};

/* Names a purse without holding it: by the time of its use, that may be another's. */
struct fr_receipt {
	struct fr_purse *purse;
	u64 key;
};

/* How much the next flight should cost, how much it may, and at what price. */
struct fr_grant {
	u64 time;
	u64 credit;
	struct fr_price price;
};

/*
 * How long a task has had a CPU so far, and how long it has waited for one.  The second
 * is 0 while no other task wants its CPU, as it may have waited only for our own workers.
 */
struct fr_clock {
	pid_t task;
	u64 ran;
	u64 queued;
};

struct fr_clock fr_clock_of_current(void);

/* One of @actor's tasks has touched a file. */
void fr_governor_touched(const struct fr_actor *actor, const struct fr_tally *tally,
			 const struct fr_clock *clock);

/* It has missed a file whose guess was still in line. */
void fr_governor_foreseen(const struct fr_actor *actor, const struct fr_tally *tally);

/* A copy of the lane to the actor's device, with no latency if nothing is known of it. */
struct fr_lane fr_governor_quote(const struct fr_actor *actor);

/* See fr_rent_or_buy(). */
bool fr_governor_buys(const struct fr_actor *actor, const struct fr_tally *tally,
		      struct fr_rent *rent, struct fr_load rest);

/* For the queue: finds the purse for the job's device, and gives its line, or NULL. */
struct fr_line *fr_governor_enter(struct fr_job *job);
void fr_governor_leave(struct fr_job *job);

/* Whether the job may run now.  @begun: it has read a part already. */
bool fr_governor_admits(struct fr_job *job, bool begun);
/* Whether its purse has lately had no credit. */
bool fr_governor_is_holding(const struct fr_job *job);
bool fr_governor_is_overdue(const struct fr_job *job);

/* A worker runs an admitted job between these two. */
void fr_governor_start(struct fr_job *job);
void fr_governor_stop(struct fr_job *job);

/* The rest is for a job that runs, and has found its file. */

u32 fr_governor_head(const struct fr_job *job, u64 size);
struct fr_price fr_governor_price(const struct fr_job *job);
bool fr_governor_favours_merging(const struct fr_job *job);
bool fr_governor_pays(const struct fr_job *job, struct fr_load load, s32 logit);

/* Gives the job the lookups of its purse that no file has answered for yet, and a receipt. */
struct fr_receipt fr_governor_found(struct fr_job *job, struct fr_load *lookups);

/* Returns false if the job must wait in line again.  @opened: the program has its file. */
bool fr_governor_grant(struct fr_job *job, bool begun, bool opened, struct fr_grant *grant);
void fr_governor_send(struct fr_job *job, struct fr_load load);
void fr_governor_land(struct fr_job *job);

/* For the ledger: see fr_credit_earn(), fr_credit_spare() and fr_credit_tasted(). */
u64 fr_governor_used(struct fr_receipt receipt, struct fr_load load, u32 lookup_blocks, bool late,
		     u32 spared);
void fr_governor_tasted(struct fr_receipt receipt, u32 fetched, u32 used);

void fr_governor_show(struct seq_file *out);

#endif
