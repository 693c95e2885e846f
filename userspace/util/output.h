/* SPDX-License-Identifier: GPL-2.0 */
/* Output files: private, and in place only once they are whole. */
#ifndef FR_OUTPUT_H
#define FR_OUTPUT_H

#include "util/cli.h"

/*
 * Fails unless a new file could take the name @path without replacing a
 * device, a folder or one of @inputs (NULL-terminated, or NULL).
 */
bool fr_output_check(const char *path, char *const *inputs, GError **error);

bool fr_output_save(const char *path, const void *data, size_t size, GError **error);

#endif
