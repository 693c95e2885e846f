/* SPDX-License-Identifier: GPL-2.0 */
/* A process or a cgroup that runs already, for a recording to attach to. */
#ifndef FR_TARGET_H
#define FR_TARGET_H

#include "util/cli.h"

struct fr_target {
	int pid;	/* or 0 for a cgroup */
	int fd;		/* of either; it stays open */
};

[[nodiscard]]
bool fr_target_of_pid(struct fr_target *target, const char *text, GError **error);

/* @path is the cgroup's folder, or its name as /proc/PID/cgroup has it. */
[[nodiscard]]
bool fr_target_of_cgroup(struct fr_target *target, const char *path, GError **error);

/* Turns the recording that the caller has just opened to @target. */
[[nodiscard]]
bool fr_target_attach(const struct fr_target *target, GError **error);

/* Whether the process has exited, or the cgroup has been removed. */
bool fr_target_has_ended(const struct fr_target *target);

#endif
