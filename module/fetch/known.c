// SPDX-License-Identifier: GPL-2.0
/*
 * Pages outlast their entries in the ledger, so these two sets never forget, and err only
 * towards yes.  A worker and a direct writer each add to one and then ask the other, so
 * one of them sees the other.
 */
#include <linux/hash.h>

#include "fetch/folios.h"
#include "fetch/known.h"

#define SET_BITS 18

static DECLARE_BITMAP(fetched, 1 << SET_BITS);
static DECLARE_BITMAP(direct, 1 << SET_BITS);

static unsigned long bit_of(const struct inode *inode)
{
	return hash_long(fr_inode_key(inode), SET_BITS);
}

static void add(unsigned long *set, const struct inode *inode)
{
	set_bit(bit_of(inode), set);
	smp_mb__after_atomic(); /* see above */
}

void fr_known_add(const struct inode *inode)
{
	add(fetched, inode);
}

bool fr_known_may_have(const struct inode *inode)
{
	return test_bit(bit_of(inode), fetched);
}

bool fr_known_note_direct(const struct inode *inode)
{
	add(direct, inode);
	return fr_known_may_have(inode);
}

/* Any other writer may be a direct one that opened the file before the module was there. */
bool fr_known_has_writer(const struct inode *inode, bool shared)
{
	return inode_is_open_for_write(inode) && (!shared || test_bit(bit_of(inode), direct));
}
