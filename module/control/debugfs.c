// SPDX-License-Identifier: GPL-2.0
/* Every file here is read-only, which is all that a locked-down kernel lets through. */
#include <linux/debugfs.h>
#include <linux/module.h>

#include "base/quota.h"
#include "base/stats.h"
#include "control/debugfs.h"
#include "control/earlier.h"
#include "fetch/governor.h"
#include "fetch/ledger.h"
#include "hooks/probe.h"
#include "hooks/steer.h"
#include "hooks/taps.h"
#include "record/trace.h"
#include "sources/pipeline.h"

static struct dentry *folder;

static const char *const stage_names[FR_STAGES] = { "fetched", "used", "late", "wasted" };

/* Each line begins with @kind, @name and @separator. */
static void show_tally(struct seq_file *out, const struct fr_tally *tally, const char *kind,
		       const char *name, char separator)
{
	seq_printf(out, "%s%s%ctime_saved_ns %lld\n", kind, name, separator,
		   atomic64_read(&tally->saved));
	for (enum fr_stage stage = 0; stage < FR_STAGES; stage++) {
		seq_printf(out, "%s%s%cfiles_%s %lld\n", kind, name, separator, stage_names[stage],
			   atomic64_read(&tally->files[stage]));
		seq_printf(out, "%s%s%cbytes_%s %lld\n", kind, name, separator, stage_names[stage],
			   atomic64_read(&tally->pages[stage]) << PAGE_SHIFT);
	}
}

/* The totals of whole files and of windows are kept apart. */
static void show_sources(struct seq_file *out)
{
	static const char *const window_names[FR_STAGES] = { "ahead", "used", NULL, "wasted" };
	struct fr_tally files = {}, windows = {};

	fr_for_each_source(source) {
		struct fr_tally tally = {};

		fr_tally_sum(&tally, &source->tally, 1);
		if (source == &fr_model_source)
			fr_store_count_all(&tally);
		show_tally(out, &tally, "source_", source->name, '_');
		fr_tally_sum(source->reached ? &windows : &files, &tally, 1);
	}
	seq_printf(out, "time_saved_ns %lld\n",
		   atomic64_read(&files.saved) + atomic64_read(&windows.saved));
	for (enum fr_stage stage = 0; stage < FR_STAGES; stage++) {
		seq_printf(out, "files_%s %lld\n", stage_names[stage],
			   atomic64_read(&files.files[stage]) + atomic64_read(&windows.files[stage]));
		seq_printf(out, "bytes_%s %lld\n", stage_names[stage],
			   atomic64_read(&files.pages[stage]) << PAGE_SHIFT);
		if (window_names[stage])
			seq_printf(out, "stream_bytes_%s %lld\n", window_names[stage],
				   atomic64_read(&windows.pages[stage]) << PAGE_SHIFT);
	}
}

static void show_stats(struct seq_file *out)
{
	fr_ledger_audit(S64_MAX);
	show_sources(out);
	fr_stats_show(out);
	seq_printf(out, "opens_missed %lu\n", fr_probe_missed());
	seq_printf(out, "queued %lu\n", fr_quota_held(FR_EVENTS) + fr_quota_held(FR_JOBS));
	seq_printf(out, "files_pending %lu\n", fr_ledger_pending());
	fr_for_each_source(source)
		if (source->show)
			source->show(out);
	seq_printf(out, "stream_windows_missed %lu\n", fr_steer_missed());
	seq_printf(out, "budget_held %lu\n", fr_quota_held(FR_PAGES) << PAGE_SHIFT);
	seq_printf(out, "budget_peak %lu\n", fr_budget_peak() << PAGE_SHIFT);
	seq_printf(out, "budget_limit %lu\n", fr_budget_limit() << PAGE_SHIFT);
}

static int stats_show(struct seq_file *out, void *unused)
{
	show_stats(out);
	return 0;
}
DEFINE_SHOW_ATTRIBUTE(stats);

static int earlier_show(struct seq_file *out, void *unused)
{
	fr_earlier_show(out);
	return 0;
}
DEFINE_SHOW_ATTRIBUTE(earlier);

static int models_show(struct seq_file *out, void *unused)
{
	struct fr_stock stock;

	fr_ledger_audit(S64_MAX);
	fr_stock_get(&stock, true);
	for (u32 i = 0; i < stock.count; i++) {
		struct fr_tally tally = {};

		fr_store_count(stock.models[i], &tally);
		show_tally(out, &tally, "", stock.models[i]->label, ' ');
	}
	fr_stock_put(&stock);
	return 0;
}
DEFINE_SHOW_ATTRIBUTE(models);

static int lanes_show(struct seq_file *out, void *unused)
{
	fr_governor_show(out);
	return 0;
}
DEFINE_SHOW_ATTRIBUTE(lanes);

static int trace_open(struct inode *inode, struct file *file)
{
	struct fr_recording *recording;
	int error = fr_taps_get();

	if (error)
		return error;
	recording = fr_trace_start(inode->i_private, fr_probe_missed);
	if (IS_ERR(recording)) {
		fr_taps_put();
		return PTR_ERR(recording);
	}
	file->private_data = recording;
	return nonseekable_open(inode, file);
}

static ssize_t trace_read(struct file *file, char __user *buffer, size_t size, loff_t *position)
{
	return fr_trace_read(file->private_data, buffer, size, !(file->f_flags & O_NONBLOCK));
}

static __poll_t trace_poll(struct file *file, poll_table *table)
{
	return fr_trace_poll(file->private_data, file, table);
}

static int trace_release(struct inode *inode, struct file *file)
{
	fr_trace_stop(file->private_data);
	fr_taps_put();
	return 0;
}

static const struct file_operations trace_fops = {
	.owner = THIS_MODULE,
	.open = trace_open,
	.read = trace_read,
	.poll = trace_poll,
	.release = trace_release,
};

int fr_debugfs_init(void)
{
	folder = debugfs_create_dir(KBUILD_MODNAME, NULL);
	if (IS_ERR(folder))
		pr_notice("no debugfs (%pe): a model still works, but nothing can be recorded or counted\n",
			  folder);
	debugfs_create_file("stats", 0400, folder, NULL, &stats_fops);
	debugfs_create_file("earlier", 0400, folder, NULL, &earlier_fops);
	debugfs_create_file("models", 0400, folder, NULL, &models_fops);
	debugfs_create_file("lanes", 0400, folder, NULL, &lanes_fops);
	debugfs_create_file("trace", 0400, folder, NULL, &trace_fops);
	debugfs_create_file("trace_all", 0400, folder, (void *)true, &trace_fops);
	fr_earlier_init(show_stats);
	return 0;
}

void fr_debugfs_exit(void)
{
	debugfs_remove(folder);
	fr_earlier_exit();
}
