// SPDX-License-Identifier: GPL-2.0
/*
 * A copy is kept as text, so that it has every counter of every source.  Of the
 * last two the older is shown, which is between one period and two old.
 */
#include <linux/mutex.h>
#include <linux/seq_file.h>
#include <linux/sizes.h>
#include <linux/slab.h>
#include <linux/timekeeping.h>
#include <linux/workqueue.h>

#include "base/compat.h"
#include "control/earlier.h"

#define PERIOD		(300 * HZ)
#define COPY_BYTES	SZ_16K

static void (*show_counters)(struct seq_file *out);

static DEFINE_MUTEX(lock);
static struct copy {
	time64_t time;
	char *text;	/* NULL before the first, or if memory was short */
} older, newer;

static char *print_counters(void)
{
	struct seq_file out = { .buf = kvmalloc(COPY_BYTES, GFP_KERNEL), .size = COPY_BYTES };
	char *text;

	if (!out.buf)
		return NULL;
	show_counters(&out);
	text = seq_has_overflowed(&out) ? NULL : kmemdup_nul(out.buf, out.count, GFP_KERNEL);
	kvfree(out.buf);
	return text;
}

static void take_copy(struct work_struct *work)
{
	const struct copy copy = { ktime_get_seconds(), print_counters() };

	mutex_lock(&lock);
	kfree(older.text);
	older = newer;
	newer = copy;
	mutex_unlock(&lock);
	queue_delayed_work(fr_system_wq, to_delayed_work(work), PERIOD);
}

static DECLARE_DEFERRABLE_WORK(copier, take_copy);

void fr_earlier_show(struct seq_file *out)
{
	mutex_lock(&lock);
	if (older.text)
		seq_printf(out, "age_seconds %lld\n%s", ktime_get_seconds() - older.time, older.text);
	mutex_unlock(&lock);
}

void fr_earlier_init(void (*show)(struct seq_file *out))
{
	show_counters = show;
	queue_delayed_work(fr_system_wq, &copier, PERIOD);
}

void fr_earlier_exit(void)
{
	cancel_delayed_work_sync(&copier);
	kfree(older.text);
	kfree(newer.text);
}
