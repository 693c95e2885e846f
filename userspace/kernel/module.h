/* SPDX-License-Identifier: GPL-2.0 */
/* The module's files in sysfs and debugfs. */
#ifndef FR_MODULE_H
#define FR_MODULE_H

#include "model/file.h"

#define FR_SYSFS	"/sys/kernel/foreread"
#define FR_DEBUGFS	"/sys/kernel/debug/foreread"

/* Says why one of them gave the errno @cause, and returns false. */
bool fr_module_explain(const char *path, int cause, GError **error);

/* Opens one of them, or says what stands in the way and returns -1. */
int fr_module_open(const char *path, int flags, GError **error);

/* The whole of one of them, without the last newline. */
char *fr_module_read(const char *path, GError **error);

/* Adds the newline. */
[[nodiscard]]
bool fr_module_write(const char *path, const char *line, GError **error);

/* Fails if kprobes are switched off for the whole kernel. */
[[nodiscard]]
bool fr_module_check_kprobes(GError **error);

/* Starts or stops all fetching. */
[[nodiscard]]
bool fr_module_switch(bool on, GError **error);

#endif
