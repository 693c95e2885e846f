/* SPDX-License-Identifier: GPL-2.0 */
/* What each file system allows. */
#ifndef FR_POLICY_H
#define FR_POLICY_H

#include <linux/backing-dev.h>
#include <linux/blk-mq.h>
#include <linux/magic.h>
#include <linux/pagemap.h>

#include "fs/nfs.h"

enum {
	FR_FS_RECORDED	= BIT(0),	/* traces note its files */
	FR_FS_STREAMS	= BIT(1),	/* a reader's readahead may be deepened */
	FR_FS_GUESSES	= BIT(2),	/* names may be looked up, and files fetched */
	FR_FS_KEEPS	= BIT(3),	/* a name that we looked up saves the program its lookup */
	FR_FS_LINKS	= BIT(4),	/* its symbolic links mean the same to everyone */
	FR_FS_LAYER	= BIT(5),	/* an overlay on it is as good as a local disk */
	FR_FS_REMOTE	= BIT(6),	/* it may stop answering, and its reads need an open file */
};

/**
 * struct fr_policy - a row of the table
 * @magic: of the file system
 * @applies: optional; to which of its mounts
 * @allows: FR_FS_ flags
 * @lookup: finds one component, with no effect that a program could see
 * @begin: optional; comes before a worker's open, and may refuse it
 * @end: optional; comes after the close, with the note that @begin made
 */
struct fr_policy {
	unsigned long magic;
	bool (*applies)(const struct super_block *sb);
	unsigned int allows;
	struct dentry *(*lookup)(const struct path *dir, struct fr_name name);
	int (*begin)(const struct path *path, struct fr_fs_note *note);
	void (*end)(const struct path *path, const struct fr_fs_note *note);
};

/* Never NULL, and does not sleep.  The caller keeps @sb mounted. */
const struct fr_policy *fr_policy_of(const struct super_block *sb);

static inline bool fr_fs_allows(const struct super_block *sb, unsigned int flag)
{
	return fr_policy_of(sb)->allows & flag;
}

/* The whole disk, whose partitions share a queue, or else the mount. */
static inline dev_t fr_fs_device(const struct super_block *sb)
{
	return sb->s_bdev ? disk_devt(sb->s_bdev->bd_disk) : sb->s_dev;
}

/* How many requests that disk takes at once, or 0 if it has no queue of its own. */
static inline u32 fr_fs_depth(const struct super_block *sb)
{
	const struct blk_mq_tag_set *tags = sb->s_bdev ? bdev_get_queue(sb->s_bdev)->tag_set : NULL;

	return tags ? tags->queue_depth * tags->nr_hw_queues : 0;
}

/* read_ahead_kb=0 says that nothing on the device is to be read before it is asked for. */
static inline bool fr_fs_reads_ahead(struct inode *inode)
{
	return inode_to_bdi(inode)->ra_pages;
}

/* A program can say the same of one open file, with FADV_RANDOM. */
static inline bool fr_file_reads_ahead(const struct file *file)
{
	return !(file->f_mode & FMODE_RANDOM) && file->f_ra.ra_pages &&
	       fr_fs_reads_ahead(file->f_mapping->host);
}

/* Directories, verity trees and the like are read ahead too, with states of their own. */
static inline bool fr_is_files_own(const struct readahead_control *control)
{
	return control->file && control->ra == &control->file->f_ra &&
	       S_ISREG(control->mapping->host->i_mode);
}

/* Whether names are worth looking up ahead in @dir.  An overlay has no readahead of its own. */
static inline bool fr_fs_keeps_names(struct inode *dir)
{
	return fr_fs_allows(dir->i_sb, FR_FS_KEEPS) &&
	       (fr_fs_reads_ahead(dir) || dir->i_sb->s_magic == OVERLAYFS_SUPER_MAGIC);
}

#endif
