// SPDX-License-Identifier: GPL-2.0
/*
 * foreread predicts which files a process opens next, and reads them into the
 * page cache.  Documentation/design.md shows how the parts fit together.
 */
#include <linux/module.h>

#include "base/detour.h"
#include "base/names.h"
#include "control/debugfs.h"
#include "control/sysfs.h"
#include "fetch/ledger.h"
#include "fetch/queue.h"
#include "hooks/misses.h"
#include "hooks/probe.h"
#include "hooks/reads.h"
#include "hooks/steer.h"
#include "hooks/taps.h"
#include "hooks/unmount.h"
#include "hooks/yield.h"
#include "record/record.h"
#include "sources/pipeline.h"

/* Each part is called only by those below it, so they can stop in reverse. */
static const struct part {
	int (*init)(void);
	void (*exit)(void);
} parts[] = {
	{ fr_names_init, fr_names_exit },
	{ NULL, fr_store_exit },
	{ NULL, fr_ledger_exit },
	{ fr_queue_init, fr_queue_exit },
	{ fr_detour_init, fr_detour_exit },
	{ fr_yield_init, fr_yield_exit },
	{ fr_unmount_init, fr_unmount_exit },
	{ fr_pipeline_init, fr_pipeline_exit },
	{ fr_record_init, NULL },
	{ fr_probe_init, fr_probe_exit },
	{ fr_taps_init, fr_taps_exit },
	{ fr_reads_init, fr_reads_exit },
	{ fr_misses_init, fr_misses_exit },
	{ fr_steer_init, fr_steer_exit },
	{ fr_sysfs_init, fr_sysfs_exit },
	/* Last, and it cannot fail: a load that failed would leave open files behind. */
	{ fr_debugfs_init, fr_debugfs_exit },
};

static void stop(size_t started)
{
	while (started--)
		if (parts[started].exit)
			parts[started].exit();
}

static int __init foreread_init(void)
{
	for (size_t i = 0; i < ARRAY_SIZE(parts); i++) {
		int error = parts[i].init ? parts[i].init() : 0;

		if (error) {
			stop(i);
			return error;
		}
	}
	return 0;
}

static void __exit foreread_exit(void)
{
	stop(ARRAY_SIZE(parts));
}

module_init(foreread_init);
module_exit(foreread_exit);

MODULE_DESCRIPTION("Predictive file prefetching and adaptive readahead");
MODULE_LICENSE("GPL");
MODULE_VERSION(FR_VERSION);
