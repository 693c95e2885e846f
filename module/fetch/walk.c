// SPDX-License-Identifier: GPL-2.0
/*
 * The kernel's own walk would trigger automounts and set the access times of
 * symbolic links, and no flag stops either.  So this one goes a component at
 * a time.  It only ever steps down: a link or a ".." rewrites the name, and
 * the walk starts again from the actor's root, which it thus cannot leave.
 */
#include <linux/cred.h>
#include <linux/slab.h>

#include "base/bounds.h"
#include "base/compat.h"
#include "fetch/queue.h"
#include "fetch/walk.h"
#include "fs/overlay.h"
#include "fs/policy.h"

/**
 * struct walk - a walk under way
 * @job: for which
 * @at: the place reached
 * @name: the first @done bytes lead to @at, and hold no link and no ".."
 * @done: see @name
 * @length: of @name
 * @links: how many were followed
 */
struct walk {
	struct fr_job *job;
	struct path at;
	char name[PATH_MAX];
	u32 done;
	u32 length;
	u32 links;
};

static void move_to(struct walk *walk, const struct path *path)
{
	path_put(&walk->at);
	walk->at = *path;
}

/* Replaces the bytes from @start to @end with @text and a slash before it. */
static int rewrite(struct walk *walk, u32 start, u32 end, struct fr_name text)
{
	u32 rest = walk->length - end, middle = text.length + 1;

	if (start + middle + rest >= sizeof(walk->name))
		return -ENAMETOOLONG;
	memmove(walk->name + start + middle, walk->name + end, rest);
	walk->name[start] = '/';
	memcpy(walk->name + start + 1, text.text, text.length);
	walk->length = start + middle + rest;
	if (start < walk->done) {
		path_get(&walk->job->actor->root);
		move_to(walk, &walk->job->actor->root);
		walk->done = 0;
	}
	return 0;
}

static int cross_mounts(struct walk *walk, struct path *next)
{
	int error = d_mountpoint(next->dentry) ? fr_queue_may_wait(walk->job, NULL) : 0;

	while (!error && d_mountpoint(next->dentry) && follow_down_one(next))
		;
	return error;
}

static int find(struct walk *walk, struct fr_name part, struct path *next)
{
	const struct fr_policy *policy = fr_policy_of(walk->at.dentry->d_sb);
	int error = fr_queue_may_wait(walk->job, &walk->at);
	struct dentry *dentry;

	if (error || !d_can_lookup(walk->at.dentry))
		return error ?: -ENOTDIR;
	if (walk->job->ops->only_names && policy->allows & FR_FS_GUESSES &&
	    !(policy->allows & FR_FS_KEEPS))
		return -EXDEV;
	dentry = policy->lookup(&walk->at, part);
	error = PTR_ERR_OR_ZERO(dentry);
	if (error)
		return error;
	*next = (struct path){ .mnt = mntget(walk->at.mnt), .dentry = dentry };
	error = cross_mounts(walk, next);

	/* Pairs with __d_set_inode_and_type(): the inode is there if the type is. */
	if (d_flags_negative(smp_load_acquire(&next->dentry->d_flags)))
		error = -ENOENT;
	else if (next->dentry->d_flags & DCACHE_NEED_AUTOMOUNT ||
		 (walk->at.mnt == walk->job->within && next->mnt != walk->at.mnt))
		error = -EXDEV;
	if (error)
		path_put(next);
	return error;
}

/* As strict as fs.protected_symlinks.  The links in /proc would mean the worker's own. */
static bool may_follow(const struct walk *walk, const struct path *link)
{
	const struct inode *dir = d_inode(walk->at.dentry), *inode = d_inode(link->dentry);

	if (link->mnt->mnt_flags & MNT_NOSYMFOLLOW)
		return false;
	if (!fr_fs_allows(inode->i_sb, FR_FS_LINKS))
		return false;
	return (dir->i_mode & (S_ISVTX | 0002)) != (S_ISVTX | 0002) ||
	       uid_eq(inode->i_uid, current_fsuid()) || uid_eq(inode->i_uid, dir->i_uid);
}

static int follow(struct walk *walk, const struct path *link, u32 end)
{
	DEFINE_DELAYED_CALL(cleanup);
	const char *target;
	int error;

	if (++walk->links > MAXSYMLINKS)
		return -ELOOP;
	if (!may_follow(walk, link))
		return -EACCES;
	target = vfs_get_link(link->dentry, &cleanup);
	if (IS_ERR_OR_NULL(target))
		return target ? PTR_ERR(target) : -ENOENT;
	error = rewrite(walk, *target == '/' ? 0 : walk->done, end, fr_name_of(target));
	do_delayed_call(&cleanup);
	return error;
}

/* Takes out the empty or "." component that ends at @end, and @up components before it. */
static int skip(struct walk *walk, u32 end, bool up)
{
	struct fr_name done = { walk->name, walk->done };

	/* The slash that follows stays, or comes back as rewrite()'s own. */
	if (end < walk->length)
		end++;
	return rewrite(walk, up ? fr_path_dir(done).length : done.length, end, fr_name_of(""));
}

static int step(struct walk *walk)
{
	const u32 start = walk->done + 1;
	struct fr_name part;
	struct path next;
	u32 end = start;
	int error;

	while (end < walk->length && walk->name[end] != '/')
		end++;
	part = (struct fr_name){ walk->name + start, end - start };
	if (fr_name_is_dots(part))
		return skip(walk, end, part.length == 2);

	error = find(walk, part, &next);
	if (error)
		return error;
	if (d_is_symlink(next.dentry)) {
		error = follow(walk, &next, end);
		path_put(&next);
		return error;
	}
	move_to(walk, &next);
	walk->done = end;
	return 0;
}

static int check_end(struct fr_job *job, const struct path *path)
{
	int error = fr_queue_may_wait(job, path);

	if (error || !fr_fs_allows(path->dentry->d_sb, FR_FS_GUESSES))
		return error ?: -EXDEV;
	return fr_overlay_needs_open(path->dentry) ? -EXDEV : 0;
}

void fr_walk_end(struct fr_job *job, const struct path *path)
{
	path_put(path);
	fr_queue_leave(job);
}

int fr_walk(struct fr_job *job, struct fr_name name, struct path *path)
{
	struct walk *walk;
	int error = 0;

	if (name.length >= sizeof(walk->name))
		return -ENAMETOOLONG;
	walk = kmalloc(sizeof(*walk), FR_GFP);
	if (!walk)
		return -ENOMEM;
	walk->job = job;
	walk->at = job->actor->root;
	walk->done = 0;
	walk->links = 0;
	walk->length = name.length;
	memcpy(walk->name, name.text, name.length);
	path_get(&walk->at);

	for (u32 steps = 0; !error && walk->done + 1 < walk->length; steps++)
		error = steps < FR_WALK_MAX_STEPS ? step(walk) : -ELOOP;
	error = error ?: check_end(job, &walk->at);

	if (error)
		fr_walk_end(job, &walk->at);
	else
		*path = walk->at;
	kfree(walk);
	return error;
}

int fr_walk_to(struct fr_job *job, int (*visit)(struct fr_job *job, const struct path *path))
{
	struct path path;
	int error = fr_walk(job, job->name, &path);

	if (error)
		return error;
	error = visit ? visit(job, &path) : 0;
	fr_walk_end(job, &path);
	return error;
}
