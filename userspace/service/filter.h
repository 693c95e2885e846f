/* SPDX-License-Identifier: GPL-2.0 */
/* Which names the service may write down. */
#ifndef FR_FILTER_H
#define FR_FILTER_H

#include <stdio.h>

#include "service/config.h"

/* The service's own table differs from the machine's, by its sandbox. */
#define FR_MOUNT_TABLE "/proc/1/mounts"

struct fr_filter;

/* Also excludes the absolute @state, the service's own folder.  Both must outlive it. */
struct fr_filter *fr_filter_new(const struct fr_config *config, const char *state);
void fr_filter_free(struct fr_filter *filter);

/* @table is in the form of /proc/mounts, and is read from its start. */
void fr_filter_read_mounts(struct fr_filter *filter, FILE *table);

/* Names, on standard error, the rules that fit no mount now: they may be misspelled. */
void fr_filter_warn_of_mounts(const struct fr_config *config);

bool fr_filter_allows(const struct fr_filter *filter, const char *name);

#endif
