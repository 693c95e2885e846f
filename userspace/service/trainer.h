/* SPDX-License-Identifier: GPL-2.0 */
/* Keeps the model: holds contests in a child at idle priority, and loads their winners. */
#ifndef FR_TRAINER_H
#define FR_TRAINER_H

#include "service/models.h"
#include "service/shelf.h"

struct fr_trainer {
	const struct fr_shelf *shelf;
	struct fr_models *models;
	pid_t child;
	gint64 due;		/* or FR_NEVER */
	gint64 latest;		/* for all that more news may put it off */
	gint64 rested_at;
};

/* Also puts @models in use. */
void fr_trainer_init(struct fr_trainer *trainer, const struct fr_shelf *shelf,
		     struct fr_models *models, gint64 now);
void fr_trainer_clear(struct fr_trainer *trainer);

/* The shelf has gained a run that may make a better model. */
void fr_trainer_notify(struct fr_trainer *trainer, gint64 now);

/* Have the next step start a contest, or the first step after the one under way. */
void fr_trainer_hurry(struct fr_trainer *trainer);

/* Starts or concludes a contest.  Returns when to step again, unless a child ends first. */
gint64 fr_trainer_step(struct fr_trainer *trainer, gint64 now);

#endif
