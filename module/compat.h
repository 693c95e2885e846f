/* SPDX-License-Identifier: GPL-2.0 */
/* Every difference between kernels.  Kbuild defines the FR_HAVE_ macros. */
#ifndef FR_COMPAT_H
#define FR_COMPAT_H

#include <linux/fs.h>
#include <linux/fs_struct.h>
#include <linux/mount.h>
#include <linux/namei.h>
#ifdef FR_HAVE_FILELOCK_H
#include <linux/filelock.h>
#endif

#define FR_OPEN_SYMBOL "do_filp_open"

#ifndef FR_HAVE_VFS_PATH_LOOKUP
int vfs_path_lookup(struct dentry *dentry, struct vfsmount *mnt, const char *name,
		    unsigned int flags, struct path *path);
#endif

static inline struct dentry *fr_lookup_one(const struct path *dir, const char *name, int length)
{
#ifdef FR_HAVE_MNT_IDMAP
	return lookup_one_unlocked(mnt_idmap(dir->mnt), name, dir->dentry, length);
#else
	return lookup_one_unlocked(mnt_user_ns(dir->mnt), name, dir->dentry, length);
#endif
}

/* An open that no inotify or fanotify watcher hears of. */
static inline struct file *fr_open_unheard(const struct path *path, int flags,
					   const struct cred *cred)
{
	return dentry_open(path, flags | __FMODE_NONOTIFY, cred);
}

/* The result holds no reference, and is good until rcu_read_unlock(). */
static inline struct path fr_pwd_rcu(struct fs_struct *fs)
{
	struct path pwd;
	unsigned int seq;

	do {
		seq = read_seqcount_begin(&fs->seq);
		pwd = fs->pwd;
	} while (read_seqcount_retry(&fs->seq, seq));
	return pwd;
}

/* Where splice reads the page cache without going through filemap_read(). */
#ifdef FR_HAVE_SPLICE_READ
#define FR_SPLICE_SYMBOL "filemap_splice_read"
#else
#define FR_SPLICE_SYMBOL NULL
#endif

#endif
