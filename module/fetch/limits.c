// SPDX-License-Identifier: GPL-2.0
/*
 * A limit lets 100 ms of reading through at once, so flights would find it only by using
 * up what the program needs next.  The throttle's state is private, but its file shows it.
 */
#include <linux/cgroup.h>
#include <linux/kdev_t.h>
#include <linux/seq_file.h>
#include <linux/slab.h>

#include "base/bounds.h"
#include "fetch/limits.h"
#include "uapi/trace.h"

/* The file's callback expects a group that is online, and one stays so for a grace period. */
static void show_file(struct cgroup_subsys_state *blkcg, char *text)
{
	struct kernfs_open_file open = { .kn = kernfs_find_and_get(blkcg->cgroup->kn, "io.max") };
	struct seq_file out = { .buf = text, .size = PAGE_SIZE - 1, .private = &open };

	rcu_read_lock();
	if (open.kn && kernfs_type(open.kn) == KERNFS_FILE && css_tryget_online(blkcg)) {
		open.kn->attr.ops->seq_show(&out, NULL);
		css_put(blkcg);
	}
	rcu_read_unlock();
	kernfs_put(open.kn);
	text[seq_has_overflowed(&out) ? 0 : out.count] = '\0';
}

/* The time for @amount, at the rate that follows @key.  "max" reads as 0. */
static u64 time_for(const char *line, const char *key, u64 amount)
{
	const char *field = strstr(line, key);
	const u64 rate = field ? memparse(field + strlen(key), NULL) : 0;

	return rate ? div64_u64(amount * NSEC_PER_SEC, rate) : 0;
}

struct fr_price fr_limits_price(struct cgroup_subsys_state *blkcg, dev_t device)
{
	char *text = kmalloc(PAGE_SIZE, FR_GFP), name[sizeof("4095:1048575 ")];
	struct fr_price price = {};

	snprintf(name, sizeof(name), "%u:%u ", MAJOR(device), MINOR(device));
	for (; text && blkcg->parent; blkcg = blkcg->parent) {
		show_file(blkcg, text);
		for (char *rest = text, *line; (line = strsep(&rest, "\n"));) {
			if (!strstarts(line, name))
				continue;
			price.request = max(price.request, time_for(line, "riops=", 1));
			price.block = max(price.block, time_for(line, "rbps=", 1 << FR_BLOCK_SHIFT));
		}
	}
	kfree(text);
	return price;
}
