/* SPDX-License-Identifier: GPL-2.0 */
/* Which files may hold pages that we read ahead, and which are written directly. */
#ifndef FR_KNOWN_H
#define FR_KNOWN_H

#include <linux/types.h>

struct inode;

/* Pages of @inode are about to be read ahead, and whether that may ever have been so. */
void fr_known_add(const struct inode *inode);
bool fr_known_may_have(const struct inode *inode);

/* @inode is open for direct writes.  Returns fr_known_may_have(). */
bool fr_known_note_direct(const struct inode *inode);

/* Whether a writer keeps workers from @inode.  @shared: the program is a buffered one. */
bool fr_known_has_writer(const struct inode *inode, bool shared);

#endif
