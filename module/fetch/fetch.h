/* SPDX-License-Identifier: GPL-2.0 */
/* The one way from a guess to storage. */
#ifndef FR_FETCH_H
#define FR_FETCH_H

#include "core/guess.h"
#include "fetch/job.h"

/* The job that carries @guess out, for the queue, or NULL. */
struct fr_job *fr_fetch_job(const struct fr_guess *guess);

/* An fr_guess_fn for guesses that the job @parent makes. */
bool fr_fetch_spawn(const struct fr_guess *guess, void *parent);

#endif
