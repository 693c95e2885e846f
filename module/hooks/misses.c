// SPDX-License-Identifier: GPL-2.0
/*
 * A read that hits meets neither probe.  Nor does a fault that only reads a cached page,
 * since fault-around has mapped that before filemap_fault() could be called.
 */
#include <linux/mm.h>
#include <linux/pagemap.h>

#include "base/compat.h"
#include "base/hook.h"
#include "fetch/folios.h"
#include "fs/policy.h"
#include "hooks/misses.h"
#include "sources/pipeline.h"

static u32 blocks_in(u64 bytes)
{
	return min_t(u64, DIV_ROUND_UP_ULL(bytes, 1 << FR_BLOCK_SHIFT), S32_MAX);
}

static void report(struct file *file, pgoff_t index, unsigned long pages, bool fault)
{
	struct inode *inode = file->f_mapping->host;
	const struct fr_miss miss = {
		.file = fr_inode_key(inode),
		.block = blocks_in((u64)index << PAGE_SHIFT),
		.length = blocks_in(min_t(u64, pages, SZ_16K) << PAGE_SHIFT),
		.size = blocks_in(i_size_read(inode)),
		.stored = blocks_in((u64)inode->i_blocks << SECTOR_SHIFT),
		.cached = blocks_in((u64)file->f_mapping->nrpages << PAGE_SHIFT),
		.fault = fault,
		.writes = file->f_mode & FMODE_WRITE,
	};

	if (miss.block < miss.size && miss.length && !(current->flags & PF_KTHREAD) && current->fs &&
	    !(file->f_flags & O_DIRECT) && fr_file_reads_ahead(file) &&
	    fr_fs_allows(fr_user_path(file)->dentry->d_sb, FR_FS_GUESSES))
		fr_pipeline_missed(file, &miss);
}

/* page_cache_sync_ra(struct readahead_control *, unsigned long asked) */
static int read_missed(struct kprobe *probe, struct pt_regs *regs)
{
	struct readahead_control *control = fr_argument(struct readahead_control *, regs, 0);

	if (fr_is_files_own(control))
		report(control->file, readahead_index(control), fr_argument(unsigned long, regs, 1),
		       false);
	return 0;
}

/* filemap_fault(struct vm_fault *) */
static int faulted(struct kprobe *probe, struct pt_regs *regs)
{
	const struct vm_fault *fault = fr_argument(const struct vm_fault *, regs, 0);
	struct file *file = fault->vma->vm_file;
	const void *entry = xa_load(&file->f_mapping->i_pages, fault->pgoff);

	/* A mapping that is said to be sequential goes on to the other probe. */
	if ((!entry || xa_is_value(entry)) && !(fault->vma->vm_flags & (VM_RAND_READ | VM_SEQ_READ)))
		report(file, fault->pgoff, file->f_ra.ra_pages, true);
	return 0;
}

static struct kprobe read_probe = {
	.symbol_name = "page_cache_sync_ra", .pre_handler = read_missed, .flags = KPROBE_FLAG_DISABLED
};

static struct kprobe fault_probe = {
	.symbol_name = "filemap_fault", .pre_handler = faulted, .flags = KPROBE_FLAG_DISABLED
};

static struct kprobe *probes[] = { &read_probe, &fault_probe };

int fr_misses_switch(bool on)
{
	int error = 0;

	for (size_t i = 0; i < ARRAY_SIZE(probes) && !error; i++)
		error = on ? enable_kprobe(probes[i]) : disable_kprobe(probes[i]);
	return error;
}

int fr_misses_init(void)
{
	return fr_hook_register(probes, ARRAY_SIZE(probes));
}

void fr_misses_exit(void)
{
	unregister_kprobes(probes, ARRAY_SIZE(probes));
}
