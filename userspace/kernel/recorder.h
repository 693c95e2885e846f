/* SPDX-License-Identifier: GPL-2.0 */
/* Writes the trace of one command, or of what runs already. */
#ifndef FR_RECORDER_H
#define FR_RECORDER_H

#include "kernel/target.h"
#include "util/child.h"

struct fr_recorder;

/* Of @target, or with NULL of the processes that the caller starts from now on. */
[[nodiscard]]
struct fr_recorder *fr_recorder_new(const char *path, const struct fr_target *target, GError **error);
void fr_recorder_free(struct fr_recorder *recorder);

/* Returns once @child, which has been started, has ended.  Warns of a trace that is not whole. */
bool fr_recorder_follow(struct fr_recorder *recorder, struct fr_child *child);

/* The same with no command: until the target ends or a signal comes, which is no fault here. */
bool fr_recorder_watch(struct fr_recorder *recorder, struct fr_child *child,
		       const struct fr_target *target);

#endif
