/* SPDX-License-Identifier: GPL-2.0 */
/* What all hooks share. */
#ifndef FR_HOOK_H
#define FR_HOOK_H

#include <linux/kprobes.h>
#include <linux/tracepoint.h>

#define fr_argument(type, regs, n) ((type)regs_get_kernel_argument(regs, n))

/* Explains in the kernel's log why registering @probe gave @error, if it did. */
static inline int fr_hook_check(const struct kprobe *probe, int error)
{
	if (error)
		pr_err("cannot hook %s (%pe): this kernel lacks that function, or kprobes\n",
		       probe->symbol_name, ERR_PTR(error));
	return error;
}

/* Registers all or none, and says in the log which failed. */
int fr_hook_register(struct kprobe **probes, int count);

/* NULL, with a word in the log, if the kernel has none of that @name. */
struct tracepoint *fr_find_tracepoint(const char *name);

#endif
