/* SPDX-License-Identifier: GPL-2.0 */
/* Keeping a purchase out of a sparse file's holes, whose pages would be zeroes. */
#ifndef FR_HOLES_H
#define FR_HOLES_H

#include "fetch/flight.h"

/* How many extents @guess may come to have. */
u32 fr_holes_room(const struct fr_guess *guess);

/* Cuts the job's extents, which are blocks, down to the data in them. */
int fr_holes_skip(struct fr_file_job *job, const struct path *path);

#endif
