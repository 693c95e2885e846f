// SPDX-License-Identifier: GPL-2.0
/*
 * The kernel marks the first folio of each readahead window, and a reader that
 * reaches it, by read or by fault, calls page_cache_async_ra() for the next.
 * We lend that one call a readahead state of our own making.  The reading is
 * still the kernel's, in the reader's context, and the open file's own state
 * never holds a large window: there is nothing to undo on a switch or unload.
 *
 * The lent state lives in the probe's instance, which kprobes keeps until the
 * call returns, even if the probe is unregistered first.  So unloading need not
 * wait for a call that sleeps on a dead server.
 */
#include <linux/backing-dev.h>
#include <linux/pagemap.h>

#include "base/bounds.h"
#include "base/compat.h"
#include "base/hook.h"
#include "base/params.h"
#include "base/quota.h"
#include "fetch/known.h"
#include "fs/policy.h"
#include "hooks/steer.h"
#include "sources/pipeline.h"

struct loan {
	struct readahead_control *control;
	struct file_ra_state state;
	u16 user;
};

/* By user.  A call may sleep for as long as its server likes, and holds an instance. */
static atomic_t loans[FR_ACCOUNTS];

static bool may_steer(const struct readahead_control *control)
{
	return fr_is_files_own(control) && fr_file_reads_ahead(control->file) &&
	       fr_fs_allows(control->mapping->host->i_sb, FR_FS_STREAMS);
}

/* A large read lifts the kernel's window, and so does MADV_HUGEPAGE. */
static unsigned long stock_pages(const struct readahead_control *control, unsigned long asked)
{
	unsigned long request = min(asked, inode_to_bdi(control->mapping->host)->io_pages);

	return max3(request, (unsigned long)control->ra->ra_pages, (unsigned long)control->ra->size);
}

/* Makes @state say that a window of @size ends at @end, and has its marker at @marker. */
static void describe(struct file_ra_state *state, pgoff_t marker, pgoff_t end, unsigned long size)
{
	state->start = end - size;
	state->size = size;
	state->async_size = end - marker;
}

/* A window that is as large as it may be is followed by one of the same size. */
static void lend(struct loan *loan, const struct fr_marker *marker, struct fr_window window)
{
	struct readahead_control *control = loan->control;

	loan->state = *control->ra;
	loan->state.ra_pages = window.pages;
	describe(&loan->state, marker->index, window.start, window.pages);
	/* Without us, the next marker carries on from this window's end, at stock size. */
	describe(control->ra, window.start, window.start + window.pages, marker->stock);
	control->ra = &loan->state;
	/* A fault may be anywhere in a large folio, but the kernel expects its start. */
	control->_index = marker->index;
}

/* page_cache_async_ra(struct readahead_control *, struct folio *, unsigned long asked) */
static int readahead_entered(struct kretprobe_instance *instance, struct pt_regs *regs)
{
	struct readahead_control *control = (void *)regs_get_kernel_argument(regs, 0);
	struct folio *folio = (void *)regs_get_kernel_argument(regs, 1);
	struct loan *loan = (void *)instance->data;
	struct fr_marker marker;
	struct fr_window window;

	/* Under writeback, the marker's bit means something else. */
	if (!READ_ONCE(fr_params.amba) || !may_steer(control) || folio_test_writeback(folio))
		return 1;
	marker = (struct fr_marker){
		.mapping = control->mapping,
		.index = folio->index,
		.stock = stock_pages(control, regs_get_kernel_argument(regs, 2)),
		.waited = !folio_test_uptodate(folio),
	};
	loan->user = fr_account_of_current(NULL).user;
	if (!marker.stock || marker.stock >= FR_STREAM_MAX_PAGES ||
	    atomic_read(&loans[loan->user]) >= FR_MAX_STEERED_EACH)
		return 1;
	window = fr_pipeline_reached(&marker);
	if (!window.pages)
		return 1;
	fr_known_add(control->mapping->host);
	atomic_inc(&loans[loan->user]);
	loan->control = control;
	lend(loan, &marker, window);
	return 0;
}

static int readahead_returned(struct kretprobe_instance *instance, struct pt_regs *regs)
{
	const struct loan *loan = (const void *)instance->data;

	loan->control->ra = &loan->control->file->f_ra;
	fr_ra_copy_order(loan->control->ra, &loan->state);
	atomic_dec(&loans[loan->user]);
	return 0;
}

static struct kretprobe readahead_probe = {
	.kp.symbol_name = "page_cache_async_ra",
	.kp.flags = KPROBE_FLAG_DISABLED,
	.entry_handler = readahead_entered,
	.handler = readahead_returned,
	.data_size = sizeof(struct loan),
	.maxactive = FR_MAX_STEERED,
};

int fr_steer_switch(bool on)
{
	return on ? enable_kretprobe(&readahead_probe) : disable_kretprobe(&readahead_probe);
}

unsigned long fr_steer_missed(void)
{
	return readahead_probe.nmissed + readahead_probe.kp.nmissed;
}

int fr_steer_init(void)
{
	return fr_hook_check(&readahead_probe.kp, register_kretprobe(&readahead_probe));
}

void fr_steer_exit(void)
{
	unregister_kretprobe(&readahead_probe);
}
