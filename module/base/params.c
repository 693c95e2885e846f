// SPDX-License-Identifier: GPL-2.0
#include <linux/mm.h>
#include <linux/moduleparam.h>
#include <linux/sysfs.h>

#include "base/bounds.h"
#include "base/params.h"
#include "core/env.h"

struct fr_params fr_params __read_mostly = {
	.enabled = true,
	.simd = true,
	.siblings = true,
	.regions = true,
	.replace = true,
	.adapt = true,
	.gru = true,
	.amba = true,
	.workers = 32,
	.budget = SZ_1G >> PAGE_SHIFT,
	.stream_max = SZ_16M >> PAGE_SHIFT,
};

/* A size such as "64M", kept in pages. */
static int set_size(const char *text, const struct kernel_param *param)
{
	char *end;
	unsigned long long bytes = memparse(text, &end);

	if (end == text || *skip_spaces(end))
		return -EINVAL;
	/* Less than a page is surely a number of megabytes that lacks its unit. */
	if (bytes && bytes < PAGE_SIZE)
		return -ERANGE;
	WRITE_ONCE(*(unsigned long *)param->arg, bytes >> PAGE_SHIFT);
	return 0;
}

static int get_size(char *buffer, const struct kernel_param *param)
{
	return sysfs_emit(buffer, "%lu\n", *(unsigned long *)param->arg << PAGE_SHIFT);
}

static int set_window(const char *text, const struct kernel_param *param)
{
	return param_set_uint_minmax(text, param, 0, FR_MAX_SUCCESSORS);
}

static int set_workers(const char *text, const struct kernel_param *param)
{
	return param_set_uint_minmax(text, param, 1, FR_MAX_WORKERS / 2);
}

static const struct kernel_param_ops size_ops = { .set = set_size, .get = get_size };
static const struct kernel_param_ops window_ops = { .set = set_window, .get = param_get_uint };
static const struct kernel_param_ops workers_ops = { .set = set_workers, .get = param_get_uint };

/* The switch for run time is /sys/kernel/foreread/enabled, which also moves the probes. */
module_param_named(enabled, fr_params.enabled, bool, 0444);
MODULE_PARM_DESC(enabled, "start switched on (default: Y)");
module_param_named(simd, fr_params.simd, bool, 0644);
MODULE_PARM_DESC(simd, "use vector instructions if the CPU has them (default: Y)");
module_param_named(siblings, fr_params.siblings, bool, 0644);
MODULE_PARM_DESC(siblings, "guess files and folders never recorded: siblings, trees and data sets (default: Y)");
module_param_named(regions, fr_params.regions, bool, 0644);
MODULE_PARM_DESC(regions, "follow strides, skips and backward runs in a file, and buy one that is read in no order (default: Y)");
module_param_named(replace, fr_params.replace, bool, 0644);
MODULE_PARM_DESC(replace, "when memory is short, keep hot files and give up cold ones (default: Y)");
module_param_named(adapt, fr_params.adapt, bool, 0644);
MODULE_PARM_DESC(adapt, "fit the window to how recent fetches turned out (default: Y)");
module_param_named(gru, fr_params.gru, bool, 0644);
MODULE_PARM_DESC(gru, "N scores with the successor table alone (default: Y)");
module_param_cb(window, &window_ops, &fr_params.window, 0644);
MODULE_PARM_DESC(window, "files to look ahead, up to 512 (default: 0, as the model says)");
module_param_cb(workers, &workers_ops, &fr_params.workers, 0644);
MODULE_PARM_DESC(workers, "fetches under way at once for each user, 1 to 64 (default: 32)");
module_param_cb(budget, &size_ops, &fr_params.budget, 0644);
MODULE_PARM_DESC(budget, "most memory in pages fetched and not yet used (default: 1G)");
module_param_named(amba, fr_params.amba, bool, 0644);
MODULE_PARM_DESC(amba, "read further ahead of sequential readers (default: Y)");
module_param_cb(stream_max, &size_ops, &fr_params.stream_max, 0644);
MODULE_PARM_DESC(stream_max, "a stream's largest window, up to 64M; it holds two (default: 16M)");
