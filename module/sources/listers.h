/* SPDX-License-Identifier: GPL-2.0 */
/* Whose listings are worth hearing of: those of a task that has lately waited for storage. */
#ifndef FR_LISTERS_H
#define FR_LISTERS_H

#include <linux/types.h>

struct super_block;

/* The current task is about to open a directory.  If this is false, so will the next be. */
bool fr_lister_may_be_cold(void);
/* It has opened one on @sb.  Also says whether it has @waited since the one before. */
bool fr_lister_is_cold(const struct super_block *sb, bool *waited);
/* @task would have waited, but for us. */
void fr_lister_spared(pid_t task);

#endif
