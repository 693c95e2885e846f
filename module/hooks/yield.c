// SPDX-License-Identifier: GPL-2.0
/*
 * A deleted file lives on while a worker holds it: its space stays taken, and its
 * file system cannot be made read-only.  Pages that we fetched make a direct write
 * with RWF_NOWAIT fail.  In both cases the call that comes first puts things right
 * before it returns.
 */
#include <linux/file.h>

#include "base/bounds.h"
#include "base/detour.h"
#include "base/hook.h"
#include "fetch/folios.h"
#include "fetch/known.h"
#include "fetch/queue.h"
#include "fs/policy.h"
#include "hooks/yield.h"

static void wait_for_workers(void *inode)
{
	const unsigned long deadline = jiffies + FR_PATIENCE;

	while (fr_queue_holds(inode) && fr_detour_pause(deadline))
		;
}

/* A worker that has only just found the name still counts as being in its directory. */
static void yield_name(const struct dentry *dentry)
{
	struct inode *inode = d_inode(dentry), *dir;
	bool finding;

	if (!inode || fr_queue_is_idle() || fr_fs_allows(inode->i_sb, FR_FS_REMOTE))
		return;
	dir = d_inode(dentry->d_parent);
	finding = d_count(dentry) > 1 && fr_queue_holds(dir);
	/* Detours are taken last first, so the waits follow that worker on to the file. */
	if (finding || fr_queue_holds(inode))
		fr_detour(wait_for_workers, inode);
	if (finding)
		fr_detour(wait_for_workers, dir);
}

/* d_delete(struct dentry *dentry) */
static int deleted(struct kprobe *probe, struct pt_regs *regs)
{
	yield_name(fr_argument(const struct dentry *, regs, 0));
	return 0;
}

/* d_move(struct dentry *dentry, struct dentry *target) */
static int replaced(struct kprobe *probe, struct pt_regs *regs)
{
	yield_name(fr_argument(const struct dentry *, regs, 1));
	return 0;
}

/* A worker stops once it sees that the file is open for writing. */
static void take_back_pages(void *data)
{
	struct file *file = data;
	struct inode *inode = d_real_inode(file->f_path.dentry);

	wait_for_workers(inode);
	fr_folios_drop_idle(inode->i_mapping, 0, ULONG_MAX - 1);
	fput(file);
}

void fr_yield_to_direct(struct file *file)
{
	if (S_ISREG(file_inode(file)->i_mode) && file->f_mode & FMODE_WRITE &&
	    fr_known_note_direct(d_real_inode(file->f_path.dentry)) &&
	    !fr_detour(take_back_pages, get_file(file)))
		fput(file);
}

/* security_file_fcntl(struct file *file, unsigned int command, unsigned long argument) */
static int flags_set(struct kprobe *probe, struct pt_regs *regs)
{
	if (fr_argument(unsigned int, regs, 1) == F_SETFL &&
	    fr_argument(unsigned long, regs, 2) & O_DIRECT)
		fr_yield_to_direct(fr_argument(struct file *, regs, 0));
	return 0;
}

static struct kprobe delete_probe = { .symbol_name = "d_delete", .pre_handler = deleted };
static struct kprobe move_probe = { .symbol_name = "d_move", .pre_handler = replaced };
static struct kprobe fcntl_probe = { .symbol_name = "security_file_fcntl", .pre_handler = flags_set };
static struct kprobe *probes[] = { &delete_probe, &move_probe, &fcntl_probe };

int fr_yield_init(void)
{
	return fr_hook_register(probes, ARRAY_SIZE(probes));
}

void fr_yield_exit(void)
{
	unregister_kprobes(probes, ARRAY_SIZE(probes));
}
