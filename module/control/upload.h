/* SPDX-License-Identifier: GPL-2.0 */
/* Puts a model together from the writes to sysfs, checks it, and hands it to the store. */
#ifndef FR_UPLOAD_H
#define FR_UPLOAD_H

#include <linux/types.h>

/*
 * Takes the next piece of an upload from @writer, which is only compared.
 * A @labelled upload begins with a line that has the model's label.
 */
int fr_upload_write(const void *writer, bool labelled, const char *bytes, loff_t offset,
		    size_t count);

void fr_upload_exit(void);

#endif
