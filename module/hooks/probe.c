// SPDX-License-Identifier: GPL-2.0
/*
 * Both handlers run in the opening task with preemption off.  The return
 * handler never runs for an open that outlasts the module, so the entry
 * handler takes no references.
 */
#include <linux/file.h>

#include "base/bounds.h"
#include "base/compat.h"
#include "base/hook.h"
#include "base/quota.h"
#include "base/stats.h"
#include "hooks/probe.h"
#include "hooks/yield.h"
#include "record/record.h"
#include "record/trace.h"
#include "sources/listers.h"
#include "sources/pipeline.h"

#define NOT_CACHED_READ (O_WRONLY | O_TRUNC | O_DIRECT)

static unsigned long listeners __read_mostly;
static atomic_t under_way[FR_ACCOUNTS] __read_mostly;
static int batch __read_mostly;

struct scratch {
	s16 unreported[FR_ACCOUNTS];
};

static struct scratch __percpu *scratch __read_mostly;

/*
 * An open holds one of the probe's instances for as long as it sleeps, so a
 * user may have only so many.  Each CPU keeps small changes to itself.
 */
static void count_open(u16 user, int change)
{
	s16 *local = &this_cpu_ptr(scratch)->unreported[user];

	*local += change;
	if (abs(*local) < batch)
		return;
	atomic_add(*local, &under_way[user]);
	*local = 0;
}

static bool writes_directly(const struct fr_open *open)
{
	return open->flags & O_DIRECT && open->flags & O_ACCMODE;
}

static bool may_trigger(const struct fr_open *open)
{
	return !(open->flags & NOT_CACHED_READ) &&
	       (!(open->flags & O_DIRECTORY) || fr_lister_may_be_cold());
}

/* do_filp_open(int dfd, struct filename *name, const struct open_flags *how) */
static int open_entered(struct kretprobe_instance *instance, struct pt_regs *regs)
{
	struct fr_open *open = (void *)instance->data;

	/* struct open_flags is private to fs/, and starts with the flags of open(2). */
	open->flags = *(const int *)regs_get_kernel_argument(regs, 2);
	open->name = (const void *)regs_get_kernel_argument(regs, 1);
	open->dfd = (int)regs_get_kernel_argument(regs, 0);
	fr_count(opens_seen);

	if (current->flags & PF_KTHREAD || open->flags & O_PATH || !current->fs)
		return 1;
	if (!may_trigger(open) && !writes_directly(open) && !test_bit(FR_RECORDING, &listeners))
		return 1;
	open->user = fr_account_of_current(NULL).user;
	if (atomic_read(&under_way[open->user]) >= FR_MAX_OPENS_EACH) {
		fr_count(opens_over_share);
		fr_trace_lose();
		return 1;
	}
	count_open(open->user, 1);
	return 0;
}

static int open_returned(struct kretprobe_instance *instance, struct pt_regs *regs)
{
	const struct fr_open *open = (const void *)instance->data;
	struct file *file = (struct file *)regs_return_value(regs);

	count_open(open->user, -1);
	if (test_bit(FR_RECORDING, &listeners) && fr_trace_wants_current())
		fr_record_open(open, file);
	if (!IS_ERR(file) && writes_directly(open))
		fr_yield_to_direct(file);
	if (!IS_ERR(file) && !(open->flags & NOT_CACHED_READ) &&
	    test_bit(FR_PREDICTING, &listeners))
		fr_pipeline_opened(file);
	return 0;
}

static struct kretprobe open_probe = {
	.kp.symbol_name = FR_OPEN_SYMBOL,
	.kp.flags = KPROBE_FLAG_DISABLED,
	.entry_handler = open_entered,
	.handler = open_returned,
	.data_size = sizeof(struct fr_open),
	.maxactive = FR_MAX_OPENS,
};

int fr_probe_listen(enum fr_listener listener, bool on)
{
	static DEFINE_MUTEX(lock);
	int error;

	mutex_lock(&lock);
	assign_bit(listener, &listeners, on);
	error = listeners ? enable_kretprobe(&open_probe) : disable_kretprobe(&open_probe);
	mutex_unlock(&lock);
	return error;
}

unsigned long fr_probe_missed(void)
{
	return open_probe.nmissed + open_probe.kp.nmissed;
}

static unsigned long opens_seen(void)
{
	unsigned long sum = 0;
	int cpu;

	for_each_possible_cpu(cpu)
		sum += READ_ONCE(per_cpu(fr_stats.opens_seen, cpu));
	return sum;
}

/* A probe can register and never fire: the function may be inlined, or all probes disarmed. */
static void prove(void)
{
	struct file *root;

	fr_probe_listen(FR_RECORDING, true);
	root = filp_open("/", O_PATH, 0);
	if (!IS_ERR(root))
		fput(root);
	fr_probe_listen(FR_RECORDING, false);
	if (!opens_seen())
		pr_warn("the hook on %s does not fire, so no file will be guessed or recorded\n",
			open_probe.kp.symbol_name);
}

int fr_probe_init(void)
{
	int error;

	/* All that the CPUs keep to themselves must stay well below the limit. */
	batch = clamp_val(FR_MAX_OPENS_EACH / 2 / num_possible_cpus(), 1, 4);
	scratch = alloc_percpu(struct scratch);
	if (!scratch)
		return -ENOMEM;
	error = fr_hook_check(&open_probe.kp, register_kretprobe(&open_probe));
	if (error)
		free_percpu(scratch);
	else
		prove();
	return error;
}

/* Unregistering waits for handlers that are running. */
void fr_probe_exit(void)
{
	unregister_kretprobe(&open_probe);
	free_percpu(scratch);
}
