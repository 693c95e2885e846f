/* SPDX-License-Identifier: GPL-2.0 */
/* Turns opens, reads, faults and forks into trace records. */
#ifndef FR_RECORD_H
#define FR_RECORD_H

#include <linux/fs.h>

/* What an open was asked for.  Its caller keeps @name until it has returned. */
struct fr_open {
	const struct filename *name;
	int dfd;
	int flags;
};

int fr_record_init(void);
void fr_record_exit(void);

/* Each recording holds the probes armed. */
int fr_record_get(void);
void fr_record_put(void);

/* @file is the open's result, and may be an error. */
void fr_record_open(const struct fr_open *open, struct file *file);

#endif
