// SPDX-License-Identifier: GPL-2.0
#include <linux/file.h>

#include "base/compat.h"
#include "fetch/open.h"
#include "fetch/queue.h"

#define FLAGS (O_RDONLY | O_LARGEFILE | O_NOATIME | O_NONBLOCK)

static bool is_leased(const struct inode *inode)
{
	/* Pairs with the cmpxchg() in locks_get_lock_context(). */
	const struct file_lock_context *locks = smp_load_acquire(&inode->i_flctx);

	return locks && !list_empty_careful(&locks->flc_lease);
}

int fr_open(struct fr_job *job, const struct path *path, struct fr_opened *opened)
{
	const struct fr_policy *policy = fr_policy_of(path->dentry->d_sb);
	/* A true open of a local file would fail a lease that its program asks for. */
	const bool local = d_is_reg(path->dentry) && !(policy->allows & FR_FS_REMOTE);
	int error = fr_queue_may_wait(job, path);

	*opened = (struct fr_opened){ .path = path, .policy = policy };
	/* Even a non-blocking open tells the holder to give the lease up. */
	if (!error && !local && is_leased(d_inode(path->dentry)))
		error = -EWOULDBLOCK;
	if (!error && policy->begin)
		error = policy->begin(path, &opened->note);
	if (error)
		return error;

	error = path_permission(path, MAY_READ | MAY_OPEN);
	if (!error) {
		opened->file = local ? fr_open_as_path(path, FLAGS) : fr_open_unheard(path, FLAGS);
		error = PTR_ERR_OR_ZERO(opened->file);
	}
	if (error && policy->end)
		policy->end(path, &opened->note);
	return error;
}

/* fput() would keep the mount busy for another tick. */
void fr_close(struct fr_opened *opened)
{
	__fput_sync(opened->file);
	if (opened->policy->end)
		opened->policy->end(opened->path, &opened->note);
}
