// SPDX-License-Identifier: GPL-2.0
#include "base/hook.h"

struct search {
	const char *name;
	struct tracepoint *found;
};

static void compare(struct tracepoint *tracepoint, void *data)
{
	struct search *search = data;

	if (!strcmp(tracepoint->name, search->name))
		search->found = tracepoint;
}

struct tracepoint *fr_find_tracepoint(const char *name)
{
	struct search search = { name };

	for_each_kernel_tracepoint(compare, &search);
	if (!search.found)
		pr_err("cannot hook %s: this kernel lacks that tracepoint\n", name);
	return search.found;
}

int fr_hook_register(struct kprobe **probes, int count)
{
	for (int i = 0; i < count; i++) {
		int error = fr_hook_check(probes[i], register_kprobe(probes[i]));

		if (error) {
			unregister_kprobes(probes, i);
			return error;
		}
	}
	return 0;
}
