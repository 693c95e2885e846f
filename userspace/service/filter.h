/* SPDX-License-Identifier: GPL-2.0 */
/* Which names the service may write down. */
#ifndef FR_FILTER_H
#define FR_FILTER_H

#include <stdio.h>

#include "service/config.h"

struct fr_filter;

/* Also excludes the absolute @state, the service's own folder.  Both must outlive it. */
struct fr_filter *fr_filter_new(const struct fr_config *config, const char *state);
void fr_filter_free(struct fr_filter *filter);

/* @table is in the form of /proc/mounts, and is read from its start. */
void fr_filter_read_mounts(struct fr_filter *filter, FILE *table);

bool fr_filter_allows(const struct fr_filter *filter, const char *name);

#endif
