// SPDX-License-Identifier: GPL-2.0
/*
 * Ranges come from the calls that look in the page cache, not from those that
 * fill it, so a warm recording teaches as much as a cold one.
 */
#include <linux/file.h>
#include <linux/kprobes.h>
#include <linux/magic.h>
#include <linux/mm.h>
#include <linux/random.h>
#include <linux/siphash.h>
#include <linux/uio.h>

#include "compat.h"
#include "probe.h"
#include "record.h"
#include "trace.h"
#include "walk.h"

/* Arming and disarming rewrites kernel text, so let a series of recordings share one round. */
#define LINGER (5 * HZ)

static siphash_key_t id_key __read_mostly;
static char __percpu *asked_buffers __read_mostly;

/* The same for every name of an inode, and no clue to its address. */
static u64 id_of(const struct inode *inode)
{
	return siphash_2u64((unsigned long)inode, inode->i_ino, &id_key);
}

static bool is_on_storage(const struct super_block *sb)
{
	return fr_fs_is_supported(sb) || sb->s_bdev || sb->s_magic == TMPFS_MAGIC ||
	       sb->s_magic == V9FS_MAGIC || sb->s_magic == FUSE_SUPER_MAGIC;
}

static struct fr_name base_of(int dfd)
{
	struct fr_name name = { "", 0 };
	struct file *dir;
	struct path pwd;

	if (dfd == AT_FDCWD) {
		rcu_read_lock();
		pwd = fr_pwd_rcu(current->fs);
		name = fr_probe_name(&pwd);
		rcu_read_unlock();
		return name;
	}
	dir = fget_raw(dfd);
	if (dir) {
		name = fr_probe_name(&dir->f_path);
		fput(dir);
	}
	return name;
}

/* The name as the process gave it, made absolute; empty if that cannot be done. */
static struct fr_name asked_name(const struct fr_open *open)
{
	struct fr_name name = fr_name_of(IS_ERR(open->name) ? "" : open->name->name), base;
	char *buffer = this_cpu_ptr(asked_buffers);

	if (!name.length || *name.text == '/')
		return name;
	base = base_of(open->dfd);
	if (!base.length || base.length + 1 + name.length >= PATH_MAX)
		return fr_name_of("");
	if (base.length == 1)
		base.length = 0;
	memcpy(buffer, base.text, base.length);
	buffer[base.length] = '/';
	memcpy(buffer + base.length + 1, name.text, name.length);
	return (struct fr_name){ buffer, base.length + 1 + name.length };
}

static void record_lookup(struct fr_name name)
{
	struct fr_record record = { .type = FR_RECORD_LOOKUP };

	if (name.length)
		fr_trace_emit(&record, name);
}

static void record_file(const struct fr_open *open, struct file *file)
{
	const struct inode *inode = d_real_inode(file->f_path.dentry);
	const struct fr_name asked = asked_name(open), name = fr_probe_name(&file->f_path);
	struct fr_record record = { .file = id_of(inode), .size = i_size_read(inode) };

	if (!name.length)
		return;
	if (S_ISDIR(inode->i_mode))
		record.type = FR_RECORD_DIR;
	else if (open->flags & O_ACCMODE || file->f_mode & FMODE_CREATED)
		record.type = FR_RECORD_WRITE;
	else
		record.type = FR_RECORD_READ;

	if (record.type != FR_RECORD_WRITE && !fr_name_equal(asked, name))
		record_lookup(asked);
	fr_trace_emit(&record, name);
	if (record.type == FR_RECORD_READ)
		fr_trace_list_siblings(name, fr_name_hash(fr_path_dir(name),
							  (unsigned long)file->f_path.mnt));
}

void fr_record_open(const struct fr_open *open, struct file *file)
{
	if (file == ERR_PTR(-ENOENT))
		record_lookup(asked_name(open));
	else if (!IS_ERR(file) && is_on_storage(file_inode(file)->i_sb) &&
		 (S_ISREG(file_inode(file)->i_mode) || S_ISDIR(file_inode(file)->i_mode)))
		record_file(open, file);
}

static void record_range(const struct file *file, u64 start, u64 length)
{
	struct fr_record record = { .type = FR_RECORD_RANGE };
	u64 first = start >> FR_BLOCK_SHIFT, end;

	if (!fr_trace_wants_current() || file->f_mode & FMODE_WRITE)
		return;
	end = min_t(u64, start + length, i_size_read(file_inode(file)));
	if (end <= start || end >> FR_BLOCK_SHIFT >= U32_MAX)
		return;
	record.file = id_of(file_inode(file));
	record.range.first = first;
	record.range.count = ((end - 1) >> FR_BLOCK_SHIFT) - first + 1;
	fr_trace_emit(&record, fr_name_of(""));
}

#define ARGUMENT(type, n) ((type)regs_get_kernel_argument(regs, n))

/* filemap_read(struct kiocb *iocb, struct iov_iter *iter, ...) */
static int on_read(struct kprobe *probe, struct pt_regs *regs)
{
	const struct kiocb *iocb = ARGUMENT(const struct kiocb *, 0);

	record_range(iocb->ki_filp, iocb->ki_pos,
		     iov_iter_count(ARGUMENT(const struct iov_iter *, 1)));
	return 0;
}

/* filemap_splice_read(struct file *in, loff_t *position, struct pipe_inode_info *, size_t, ...) */
static int on_splice(struct kprobe *probe, struct pt_regs *regs)
{
	record_range(ARGUMENT(const struct file *, 0), *ARGUMENT(const loff_t *, 1),
		     ARGUMENT(size_t, 3));
	return 0;
}

/* filemap_fault(struct vm_fault *fault) */
static int on_fault(struct kprobe *probe, struct pt_regs *regs)
{
	const struct vm_fault *fault = ARGUMENT(const struct vm_fault *, 0);

	record_range(fault->vma->vm_file, (u64)fault->pgoff << PAGE_SHIFT, PAGE_SIZE);
	return 0;
}

/*
 * filemap_map_pages(struct vm_fault *fault, pgoff_t first, pgoff_t last)
 * Any of these pages may be used from now on without a fault to show it.
 */
static int on_fault_around(struct kprobe *probe, struct pt_regs *regs)
{
	const u64 first = ARGUMENT(pgoff_t, 1), last = ARGUMENT(pgoff_t, 2);

	record_range(ARGUMENT(const struct vm_fault *, 0)->vma->vm_file, first << PAGE_SHIFT,
		     (last - first + 1) << PAGE_SHIFT);
	return 0;
}

/* wake_up_new_task(struct task_struct *child), in the parent */
static int on_fork(struct kprobe *probe, struct pt_regs *regs)
{
	const struct task_struct *child = ARGUMENT(const struct task_struct *, 0);

	if (child->pid == child->tgid)
		fr_trace_fork(child->tgid);
	return 0;
}

#define PROBE(symbol, handler) \
	{ .symbol_name = (symbol), .pre_handler = (handler), .flags = KPROBE_FLAG_DISABLED }

static struct kprobe probes[] = {
	PROBE("wake_up_new_task", on_fork),
	PROBE("filemap_read", on_read),
	PROBE("filemap_fault", on_fault),
	PROBE("filemap_map_pages", on_fault_around),
	PROBE(FR_SPLICE_SYMBOL, on_splice),
	{}
};

#define for_each_probe(probe) for (struct kprobe *probe = probes; probe->symbol_name; probe++)

static DEFINE_MUTEX(users_lock);
static unsigned int users;

static int arm(bool on)
{
	int error = fr_probe_listen(FR_RECORDING, on);

	lockdep_assert_held(&users_lock);
	for_each_probe(probe)
		error = (on ? enable_kprobe(probe) : disable_kprobe(probe)) ?: error;
	return error;
}

static void disarm(struct work_struct *work)
{
	mutex_lock(&users_lock);
	if (!users)
		arm(false);
	mutex_unlock(&users_lock);
}

static DECLARE_DELAYED_WORK(disarmer, disarm);

int fr_record_get(void)
{
	int error;

	mutex_lock(&users_lock);
	users++;
	error = arm(true);
	mutex_unlock(&users_lock);
	if (error)
		fr_record_put();
	return error;
}

void fr_record_put(void)
{
	mutex_lock(&users_lock);
	users--;
	mod_delayed_work(fr_system_wq, &disarmer, LINGER);
	mutex_unlock(&users_lock);
}

static void unregister_before(const struct kprobe *end)
{
	struct kprobe *list[ARRAY_SIZE(probes)];
	int count = 0;

	for_each_probe(probe) {
		if (probe == end)
			break;
		list[count++] = probe;
	}
	unregister_kprobes(list, count);
	free_percpu(asked_buffers);
}

int fr_record_init(void)
{
	get_random_bytes(&id_key, sizeof(id_key));
	asked_buffers = __alloc_percpu(PATH_MAX, 1);
	if (!asked_buffers)
		return -ENOMEM;
	for_each_probe(probe) {
		int error = fr_probe_check(probe, register_kprobe(probe));

		if (error) {
			unregister_before(probe);
			return error;
		}
	}
	return 0;
}

/* No recording is left, so the open probe no longer calls us. */
void fr_record_exit(void)
{
	cancel_delayed_work_sync(&disarmer);
	unregister_before(NULL);
}
