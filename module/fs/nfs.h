/* SPDX-License-Identifier: GPL-2.0 */
/* Fetching from NFS without leaving an answer that the server may have outdated. */
#ifndef FR_NFS_H
#define FR_NFS_H

#include <linux/fs.h>

#include "core/path.h"

/**
 * struct fr_fs_note - what the client had cached of an inode before a worker came
 * @checked: when its attributes were last checked, in jiffies
 * @trusted: for how long they then hold
 * @pages: of its cache
 * @had_access: whether anyone's permissions were known
 */
struct fr_fs_note {
	unsigned long checked;
	unsigned long trusted;
	unsigned long pages;
	bool had_access;
};

/* The mount declares that its tree does not change. */
bool fr_nfs_is_static(const struct super_block *sb);
/* This client mounts the tree a second time, and changes made there recall no delegation. */
bool fr_nfs_has_twin(const struct super_block *sb);

struct dentry *fr_nfs_lookup(const struct path *dir, struct fr_name name);
int fr_nfs_begin(const struct path *path, struct fr_fs_note *note);
void fr_nfs_end(const struct path *path, const struct fr_fs_note *note);

/* A read leaves the access time stale, and the program's stat() would make this trip. */
void fr_nfs_renew_atime(const struct path *path);

#endif
