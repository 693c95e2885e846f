// SPDX-License-Identifier: GPL-2.0
/*
 * The client trusts a name that it has looked up for as long as a minute.  So a
 * worker files its dentries under a wrong hash, where no program finds them.  The
 * program then makes its own lookup, which meets the inode that we filled: the
 * client keeps the pages if the file is unchanged, and moves a hidden directory
 * into its true place.  A name is shown only while a delegation vouches for it,
 * or where the mount says that nothing changes.
 *
 * A worker never revalidates, since that can detach a dentry, and never holds the
 * program's dentry of a file, since deleting the file would then only rename it.
 */
#include <linux/hash.h>
#include <linux/nfs_fs.h>
#include <linux/nfs_mount.h>
#include <linux/wait_bit.h>

#include "base/bounds.h"
#include "base/compat.h"
#include "fs/nfs.h"

#define HIDING		0x9e3779b9U
/* A dentry's d_time: the age of its directory, which counts up by two, and this flag. */
#define DELEGATED	1UL
/* Two changes within one tick of the server's clock look like one. */
#define FINE_TICK_MS	50
#define COARSE_TICK_MS	2000

bool fr_nfs_is_static(const struct super_block *sb)
{
	return NFS_SB(sb)->flags & NFS_MOUNT_NOCTO;
}

bool fr_nfs_has_twin(const struct super_block *sb)
{
	const struct nfs_server *server = NFS_SB(sb), *other;
	bool found = false;

	if (server->nfs_client->rpc_ops->version < 4)
		return false;
	rcu_read_lock();
	list_for_each_entry_rcu(other, &server->nfs_client->cl_superblocks, client_link)
		found |= other != server && nfs_fsid_equal(&other->fsid, &server->fsid);
	rcu_read_unlock();
	return found;
}

static struct qstr key_of(const struct dentry *dentry)
{
	return fr_dentry_key(dentry->d_parent, (const char *)dentry->d_name.name,
			     dentry->d_name.len);
}

static bool is_hidden(struct dentry *dentry)
{
	bool hidden;

	spin_lock(&dentry->d_lock);
	hidden = dentry->d_name.hash == (key_of(dentry).hash ^ HIDING);
	spin_unlock(&dentry->d_lock);
	return hidden;
}

static struct fr_fs_note take_note(const struct inode *inode)
{
	const struct nfs_inode *nfs = NFS_I(inode);

	return (struct fr_fs_note){ READ_ONCE(nfs->read_cache_jiffies), READ_ONCE(nfs->attrtimeo),
				    inode->i_mapping->nrpages, !RB_EMPTY_ROOT(&nfs->access_cache) };
}

/* Our calls bring attributes along.  They must not put off the program's next check. */
static void wind_back(struct inode *inode, const struct fr_fs_note *note)
{
	spin_lock(&inode->i_lock);
	NFS_I(inode)->read_cache_jiffies = note->checked;
	NFS_I(inode)->attrtimeo = min(NFS_I(inode)->attrtimeo, note->trusted);
	spin_unlock(&inode->i_lock);
}

/*
 * Workers come to a new directory in a crowd, and each would ask the server
 * for the right to search it.  So one asks, and the rest find the answer
 * cached.  Nobody waits for another directory, whose server may be dead.
 */
static int ask_to_search(const struct path *dir)
{
	static const struct dentry *asking[FR_MAX_WORKERS];
	const struct dentry **slot = &asking[hash_ptr(dir->dentry, ilog2(FR_MAX_WORKERS))];
	int error;

	if (cmpxchg(slot, NULL, dir->dentry)) {
		wait_var_event_timeout(slot, READ_ONCE(*slot) != dir->dentry, FR_STUCK_AFTER);
		return path_permission(dir, MAY_EXEC);
	}
	error = path_permission(dir, MAY_EXEC);
	/* wake_up_var() looks for waiters without a lock, and they test the slot. */
	smp_store_mb(*slot, NULL);
	wake_up_var(slot);
	return error;
}

/* Where a program would trust the server's answer, go by the mode; the server checks again. */
static int may_search(const struct path *dir)
{
	const struct inode *inode = d_inode(dir->dentry);
	int error;

	rcu_read_lock();
	error = path_permission(dir, MAY_EXEC | MAY_NOT_BLOCK);
	rcu_read_unlock();
	if (error != -ECHILD)
		return error;
	if (fr_nfs_is_static(inode->i_sb) || is_hidden(dir->dentry))
		return ask_to_search(dir);
	if (uid_eq(inode->i_uid, current_fsuid()))
		return inode->i_mode & 0100 ? 0 : -EACCES;
	return inode->i_mode & (in_group_p(inode->i_gid) ? 0010 : 0001) ? 0 : -EACCES;
}

/* As lookup_slow(), but it takes a dentry that is there as it is. */
static struct dentry *ask_server(struct dentry *parent, const struct qstr *key)
{
	struct inode *dir = d_inode(parent);
	const struct fr_fs_note note = take_note(dir);
	struct dentry *dentry, *alias;
	DECLARE_WAIT_QUEUE_HEAD_ONSTACK(waiters);

	lockdep_assert_held(&dir->i_rwsem);
	if (IS_DEADDIR(dir))
		return ERR_PTR(-ENOENT);
	dentry = fr_d_alloc_parallel(parent, key, &waiters);
	if (IS_ERR(dentry) || !d_in_lookup(dentry))
		return dentry;
	alias = dir->i_op->lookup(dir, dentry, 0);
	d_lookup_done(dentry);
	if (!fr_nfs_is_static(dir->i_sb))
		wind_back(dir, &note);
	if (!alias)
		return dentry;
	dput(dentry);
	return alias;
}

/* Swaps @dentry for one of the same file that is in no hash table. */
static struct dentry *stand_in_for(struct dentry *dentry)
{
	struct dentry *stand_in = d_alloc(dentry->d_parent, &dentry->d_name);

	if (stand_in) {
		ihold(d_inode(dentry));
		d_instantiate(stand_in, d_inode(dentry));
	}
	dput(dentry);
	return stand_in ?: ERR_PTR(-ENOMEM);
}

static struct dentry *lookup_locked(struct dentry *parent, struct qstr key)
{
	struct dentry *dentry = d_lookup(parent, &key);

	if (!dentry) {
		key.hash ^= fr_nfs_is_static(parent->d_sb) ? 0 : HIDING;
		dentry = d_lookup(parent, &key) ?: ask_server(parent, &key);
	}
	if (IS_ERR(dentry) || d_is_dir(dentry) || d_mountpoint(dentry))
		return dentry;
	if (is_hidden(dentry))
		d_drop(dentry);
	else if (d_is_positive(dentry))
		return stand_in_for(dentry);
	return dentry;
}

/* The lock keeps an unlink from meeting the moment for which we hold the true dentry. */
struct dentry *fr_nfs_lookup(const struct path *dir, struct fr_name name)
{
	struct inode *inode = d_inode(dir->dentry);
	int error = may_search(dir) ?: down_read_killable(&inode->i_rwsem);
	struct dentry *dentry;

	if (error)
		return ERR_PTR(error);
	dentry = lookup_locked(dir->dentry, fr_dentry_key(dir->dentry, name.text, name.length));
	inode_unlock_shared(inode);
	return dentry;
}

static bool has_just_changed(const struct path *path)
{
	struct kstat stat;

	return vfs_getattr(path, &stat, STATX_CTIME, AT_STATX_DONT_SYNC) ||
	       ktime_ms_delta(ktime_get_real(), timespec64_to_ktime(stat.ctime)) <
	       (stat.ctime.tv_nsec ? FINE_TICK_MS : COARSE_TICK_MS);
}

/* A listing from the server shows all its names, so read only one that a program has fetched. */
int fr_nfs_begin(const struct path *path, struct fr_fs_note *note)
{
	const struct inode *inode = d_inode(path->dentry);

	*note = take_note(inode);
	if (!S_ISDIR(inode->i_mode))
		return has_just_changed(path) ? -ESTALE : 0;
	if (!note->pages || time_is_before_eq_jiffies(note->checked + note->trusted) ||
	    READ_ONCE(NFS_I(inode)->cache_validity) & (NFS_INO_INVALID_DATA | NFS_INO_INVALID_CHANGE))
		return -EXDEV;
	return 0;
}

/*
 * Looks the name up again, in the open and under the delegation.  It is filed as
 * too old for its directory, so that it holds only until the delegation is recalled.
 */
static void show(const struct dentry *hidden)
{
	struct inode *dir = d_inode(hidden->d_parent);
	const struct qstr key = key_of(hidden);
	struct dentry *dentry;

	if (down_read_killable(&dir->i_rwsem))
		return;
	dentry = d_lookup(hidden->d_parent, &key);
	if (!dentry) {
		dentry = ask_server(hidden->d_parent, &key);
		if (IS_ERR(dentry))
			goto unlock;
		/* A recall marks the delegation, and then clears the flag under this lock. */
		spin_lock(&dentry->d_lock);
		dentry->d_time = (dentry->d_time & ~DELEGATED) - 2;
		if (d_inode(dentry) == d_inode(hidden) && fr_nfs_have_delegation(d_inode(hidden)))
			dentry->d_time |= DELEGATED;
		spin_unlock(&dentry->d_lock);
	}
	dput(dentry);
unlock:
	inode_unlock_shared(dir);
}

void fr_nfs_renew_atime(const struct path *path)
{
	struct kstat stat;

	vfs_getattr(path, &stat, STATX_ATIME, AT_STATX_SYNC_AS_STAT);
}

/* An open would bring the access time anew, but under a delegation the program's is local. */
static void end_delegated(const struct path *path)
{
	if (is_hidden(path->dentry))
		show(path->dentry);
	fr_nfs_renew_atime(path);
}

void fr_nfs_end(const struct path *path, const struct fr_fs_note *note)
{
	struct inode *inode = d_inode(path->dentry);

	if (S_ISREG(inode->i_mode) && fr_nfs_have_delegation(inode)) {
		end_delegated(path);
		return;
	}
	if (fr_nfs_is_static(inode->i_sb))
		return;
	wind_back(inode, note);
	spin_lock(&inode->i_lock);
	/* Part of the listing came from the server after all: outdate the names that it showed. */
	if (S_ISDIR(inode->i_mode) && inode->i_mapping->nrpages != note->pages)
		NFS_I(inode)->cache_change_attribute += 2;
	if (!note->had_access && !is_hidden(path->dentry))
		NFS_I(inode)->cache_validity |= NFS_INO_INVALID_ACCESS;
	spin_unlock(&inode->i_lock);
}
