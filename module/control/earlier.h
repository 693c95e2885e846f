/* SPDX-License-Identifier: GPL-2.0 */
/* Keeps the counters as they were some minutes ago, so that a reader can tell what is recent. */
#ifndef FR_EARLIER_H
#define FR_EARLIER_H

struct seq_file;

/* Has @show print the counters from time to time, in a work item. */
void fr_earlier_init(void (*show)(struct seq_file *out));
void fr_earlier_exit(void);

/* Prints nothing while the module is young. */
void fr_earlier_show(struct seq_file *out);

#endif
