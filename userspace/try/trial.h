/* SPDX-License-Identifier: GPL-2.0 */
/* Times one command with foreread and without. */
#ifndef FR_TRIAL_H
#define FR_TRIAL_H

#include "model/file.h"
#include "util/child.h"

/* Of the one model that may guess meanwhile. */
#define FR_TRIAL_LABEL "foreread-try"

enum fr_way { FR_WAY_STOCK, FR_WAY_NO_MODEL, FR_WAY_MODEL, FR_WAY_WARM, FR_WAYS };

constexpr int FR_MAX_TRIES = 100;

struct fr_trial {
	char **command;
	int runs;		/* of each way */
	char *before;		/* a shell command before each run, or NULL */
	char *evict;		/* one that empties the cache, or NULL to evict the command's files */
	struct fr_model model;	/* trained on the command, unless it has a header already */
	struct fr_child child;

	u32 files;
	u32 evicted;		/* the fewest of those, over the cold runs */
	double ms[FR_WAYS][FR_MAX_TRIES];
};

/* Leaves the module in any state.  Ends early on a signal, and if the command fails. */
[[nodiscard]]
bool fr_trial_run(struct fr_trial *trial, GError **error);

#endif
