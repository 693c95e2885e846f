/* SPDX-License-Identifier: GPL-2.0 */
/* One name to visit on someone's behalf. */
#ifndef FR_JOB_H
#define FR_JOB_H

#include <linux/list.h>

#include "base/stats.h"
#include "core/lane.h"
#include "core/path.h"
#include "fetch/actor.h"

struct fr_convoy;
struct fr_job;
struct fr_purse;
struct fr_worker;

struct fr_job_ops {
	/* Runs as the actor.  Returns 0, the reason why not, or -ERESTART to go on later. */
	int (*run)(struct fr_job *job);
	/* Optional: lets go of what the job holds, whether or not the job ran. */
	void (*release)(struct fr_job *job);
	/* It leaves nothing but names, so it has no use where those are not kept. */
	bool only_names;
	/* No flight need follow it, so its walk has to time the lane, even one that is no disk. */
	bool times_lane;
};

/* What a worker has done and waited for up to some moment. */
struct fr_meter {
	u64 now;
	u64 busy;
	unsigned long sleeps;
	unsigned long sectors;
};

/**
 * struct fr_pass - the governor's part of a job that guesses
 * @purse: that pays for it, or NULL if it is no guess
 * @device: that it reads; at first, that of the actor's trigger
 * @distance: how many first touches ahead it is; 0 if it cannot become overdue
 * @due: the purse's count of touches by which it must have started
 * @walking: it runs, and has read no file's data yet
 * @flying: its part of what the lane has in flight
 * @alone: the lane had no other
 * @meter: at the start of its walk or flight
 * @place: the first sector of its data while it looks for a convoy, or else 0
 * @sectors: how many
 */
struct fr_pass {
	struct fr_purse *purse;
	dev_t device;
	u32 distance;
	u32 due;
	bool walking;
	struct fr_load flying;
	bool alone;
	struct fr_meter meter;
	sector_t place;
	u32 sectors;
};

/**
 * struct fr_job - a unit of work for the queue; the first member of each kind of job
 * @link: in the queue
 * @ops: what to do
 * @actor: as whom; set on submission
 * @tally: of the source that it guesses for, if any
 * @pass: see above
 * @worker: that runs it
 * @convoy: in which, if any
 * @within: a mount that its walks do not leave once they are on it; only ever compared
 * @name: absolute, under the actor's root, and NUL-terminated
 */
struct fr_job {
	struct list_head link;
	const struct fr_job_ops *ops;
	struct fr_actor *actor;
	struct fr_tally *tally;
	struct fr_pass pass;
	struct fr_worker *worker;
	struct fr_convoy *convoy;
	const struct vfsmount *within;
	struct fr_name name;
};

/* A zeroed job of @size bytes with a copy of @name, for kfree().  Does not sleep. */
void *fr_job_new(const struct fr_job_ops *ops, size_t size, struct fr_name name);

#endif
