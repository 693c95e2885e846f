/* SPDX-License-Identifier: GPL-2.0 */
/* Takes the hooks' triggers to the sources. */
#ifndef FR_PIPELINE_H
#define FR_PIPELINE_H

#include "sources/source.h"

struct file;

/* In the order in which they guess, ending with NULL. */
extern struct fr_source *const fr_sources[];

#define fr_for_each_source(source) \
	for (struct fr_source *const *row = fr_sources, *source; (source = *row); row++)

int fr_pipeline_init(void);
void fr_pipeline_exit(void);

/* The current task has opened @file to read it, missed in it, or reached @marker.  None sleeps. */
void fr_pipeline_opened(struct file *file);
void fr_pipeline_missed(struct file *file, const struct fr_miss *miss);
struct fr_window fr_pipeline_reached(const struct fr_marker *marker);

#endif
