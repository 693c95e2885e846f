/* SPDX-License-Identifier: GPL-2.0 */
/* Every difference between kernels.  Kbuild defines the FR_HAVE_ macros. */
#ifndef FR_COMPAT_H
#define FR_COMPAT_H

#include <linux/file.h>
#include <linux/fs.h>
#include <linux/fs_struct.h>
#include <linux/module.h>
#include <linux/mount.h>
#include <linux/namei.h>
#include <linux/pagemap.h>
#include <linux/xattr.h>
#ifdef FR_HAVE_FILELOCK_H
#include <linux/filelock.h>
#endif
#ifdef FR_HAVE_FOLIO_BATCH_H
#include <linux/folio_batch.h>
#else
#include <linux/pagevec.h>
#endif

#ifdef CONFIG_PREEMPT_RT
#error "foreread takes spinlocks and allocates in probes, which PREEMPT_RT does not allow"
#endif
#ifndef CONFIG_DYNAMIC_FTRACE
#error "foreread needs CONFIG_DYNAMIC_FTRACE"
#endif
#ifndef CONFIG_SECURITY
#error "foreread needs CONFIG_SECURITY, in whose calls it gives way to unmounts"
#endif
#ifdef CONFIG_LTO
#error "with CONFIG_LTO a hook can be inlined away, and foreread could not give way to real calls"
#endif

/* The function is private; it was renamed when struct filename got a head. */
#ifdef FR_HAVE_DO_FILE_OPEN
#define FR_OPEN_SYMBOL "do_file_open"
#else
#define FR_OPEN_SYMBOL "do_filp_open"
#endif

#ifdef FR_HAVE_PERCPU_WQ
#define fr_system_wq system_percpu_wq
#else
#define fr_system_wq system_wq
#endif

#ifdef FR_HAVE_CONST_BIN_ATTRIBUTE
#define fr_bin_attribute const struct bin_attribute
#else
#define fr_bin_attribute struct bin_attribute
#endif

#if defined(FR_HAVE_LOOKUP_QSTR) || defined(FR_HAVE_MNT_IDMAP)
#define fr_idmap mnt_idmap
#else
#define fr_idmap mnt_user_ns
#endif

static inline struct dentry *fr_lookup_one(const struct path *dir, const char *name, int length)
{
#ifdef FR_HAVE_LOOKUP_QSTR
	return lookup_one_unlocked(fr_idmap(dir->mnt), &QSTR_LEN(name, length), dir->dentry);
#else
	return lookup_one_unlocked(fr_idmap(dir->mnt), name, dir->dentry, length);
#endif
}

/* For d_lookup().  The calls that hash a name for it come and go. */
static inline struct qstr fr_dentry_key(const struct dentry *dir, const char *name, u32 length)
{
	struct qstr key = QSTR_INIT((const unsigned char *)name, length);

	key.hash = full_name_hash(dir, name, length);
	return key;
}

#ifdef FR_HAVE_LOOKUP_WAITERS
#define fr_d_alloc_parallel d_alloc_parallel
#else
#define fr_d_alloc_parallel(dir, key, waiters) ((void)(waiters), d_alloc_parallel(dir, key))
#endif

/* A read delegation that is neither revoked nor on its way back.  Needs <linux/nfs_fs.h>. */
#ifdef FR_HAVE_DELEGATION_FLAGS
#define fr_nfs_have_delegation(inode) NFS_PROTO(inode)->have_delegation(inode, FMODE_READ, 0)
#else
#define fr_nfs_have_delegation(inode) NFS_PROTO(inode)->have_delegation(inode, FMODE_READ)
#endif

/* Makes an O_PATH file and lets the file system open that.  No watcher or lease knows of it. */
static inline struct file *fr_open_as_path(const struct path *path, int flags)
{
	struct file *file = dentry_open(path, O_PATH, current_cred());
	const struct file_operations *fops = IS_ERR(file) ? NULL : fops_get(file_inode(file)->i_fop);
	int error;

	if (!fops)
		return file;
	file->f_flags = flags;
	file->f_mode |= FMODE_NONOTIFY | (fops->llseek ? FMODE_LSEEK : 0);
	file_ra_state_init(&file->f_ra, file->f_mapping);
	error = fops->open ? fops->open(file_inode(file), file) : 0;
	if (error) {
		fops_put(fops);
		__fput_sync(file);
		return ERR_PTR(error);
	}
	file->f_op = fops;
	return file;
}

/* An open that no inotify or fanotify watcher hears of. */
static inline struct file *fr_open_unheard(const struct path *path, int flags)
{
#if defined(FR_HAVE_NONOTIFY_FLAG)
	return dentry_open(path, flags | __FMODE_NONOTIFY, current_cred());
#elif defined(FR_HAVE_OPEN_NONOTIFY)
	return dentry_open_nonotify(path, flags, current_cred());
#else
	return fr_open_as_path(path, flags);
#endif
}

/*
 * Whether an overlay may not yet have looked for this file's data.  It would
 * do so in d_real_inode(), and warn if it found none.
 */
static inline bool fr_may_lack_data(struct dentry *dentry)
{
#ifdef FR_HAVE_REAL_METADATA
	static const char *const marks[] = { "trusted.overlay.metacopy", "user.overlay.metacopy" };
	struct dentry *real = d_real(dentry, D_REAL_METADATA);

	for (size_t i = 0; i < ARRAY_SIZE(marks) && real != dentry; i++) {
		const ssize_t size = __vfs_getxattr(real, d_inode(real), marks[i], NULL, 0);

		if (size != -ENODATA && size != -EOPNOTSUPP)
			return true;
	}
	return false;
#elif defined(FR_HAVE_BACKING_FILE)
	/* Data-only layers came with this, some releases before a way to tell. */
	return d_is_reg(dentry) && dentry->d_flags & DCACHE_OP_REAL;
#else
	return false;
#endif
}

/* Without the lock, a read could meet a hole being punched and cache the freed blocks. */
static inline void fr_read_ahead(struct readahead_control *control, unsigned long pages)
{
#ifdef FR_HAVE_RA_UNLOCKED
	filemap_invalidate_lock_shared(control->mapping);
	page_cache_ra_unbounded(control, pages, 0);
	filemap_invalidate_unlock_shared(control->mapping);
#else
	page_cache_ra_unbounded(control, pages, 0);
#endif
}

/* The kernel raises the order of a stream's folios from one window to the next. */
static inline void fr_ra_copy_order(struct file_ra_state *to, const struct file_ra_state *from)
{
#ifdef FR_HAVE_RA_ORDER
	to->order = from->order;
#endif
}

#ifdef FR_HAVE_FS_SEQLOCK
#define fr_fs_seqcount(fs) (&(fs)->seq.seqcount)
#else
#define fr_fs_seqcount(fs) (&(fs)->seq)
#endif

/* The result holds no reference, and is good until rcu_read_unlock(). */
static inline struct path fr_pwd_rcu(struct fs_struct *fs)
{
	struct path pwd;
	unsigned int seq;

	do {
		seq = read_seqcount_begin(fr_fs_seqcount(fs));
		pwd = fs->pwd;
	} while (read_seqcount_retry(fr_fs_seqcount(fs), seq));
	return pwd;
}

/* The path that was opened, where @file is the one that an overlay reads in a layer. */
#ifdef FR_HAVE_USER_PATH
#define fr_user_path(file) file_user_path(file)
#else
#define fr_user_path(file) (&(file)->f_path)
#endif

/* Where splice reads the page cache without going through filemap_read(). */
#ifdef FR_HAVE_SPLICE_READ
#define FR_SPLICE_READ filemap_splice_read
#else
#define FR_SPLICE_READ NULL
#endif

/* An architecture shows a traced function's arguments in one way or the other. */
#ifdef CONFIG_DYNAMIC_FTRACE_WITH_REGS
#define FR_FTRACE_ARGUMENTS		FTRACE_OPS_FL_SAVE_REGS
#define fr_ftrace_argument(regs, n)	regs_get_kernel_argument(ftrace_get_regs(regs), n)
#else
#define FR_FTRACE_ARGUMENTS		0
#define fr_ftrace_argument(regs, n)	ftrace_regs_get_argument(regs, n)
#endif

#ifdef CONFIG_ARM64
#include <asm/neon.h>

/* The generic pair hides that kernel_neon_begin() came to need a buffer. */
#ifdef FR_HAVE_FPU_H
#include <linux/fpu.h>
#define fr_neon_begin()	kernel_fpu_begin()
#define fr_neon_end()	kernel_fpu_end()
#else
#define fr_neon_begin()	kernel_neon_begin()
#define fr_neon_end()	kernel_neon_end()
#endif
#endif

#endif
