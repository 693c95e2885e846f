/* SPDX-License-Identifier: GPL-2.0 */
/* Every difference between kernels.  Kbuild defines the FR_HAVE_ macros. */
#ifndef FR_COMPAT_H
#define FR_COMPAT_H

#include <linux/fs.h>
#include <linux/fs_struct.h>
#include <linux/mount.h>
#include <linux/namei.h>
#include <linux/xattr.h>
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

/*
 * Whether an overlay may not yet have looked for this file's data.  It would
 * do so in d_real_inode(), and warn if it found none.
 */
static inline bool fr_may_lack_data(struct dentry *dentry)
{
#ifdef FR_HAVE_REAL_METADATA
	struct dentry *real = d_real(dentry, D_REAL_METADATA);
	struct inode *inode = d_inode(real);

	return real != dentry && !inode->i_mapping->nrpages &&
	       (__vfs_getxattr(real, inode, "trusted.overlay.metacopy", NULL, 0) >= 0 ||
		__vfs_getxattr(real, inode, "user.overlay.metacopy", NULL, 0) >= 0);
#else
	return false;
#endif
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
