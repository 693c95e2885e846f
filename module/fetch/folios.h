/* SPDX-License-Identifier: GPL-2.0 */
/* Questions to the page cache about a range of pages. */
#ifndef FR_FOLIOS_H
#define FR_FOLIOS_H

#include <linux/pagemap.h>

#include "core/path.h"

/* How many pages from @first to @last are cached.  Calls @fn, if given, on each folio. */
unsigned long fr_folios_visit(struct address_space *mapping, pgoff_t first, pgoff_t last,
			      void (*fn)(struct folio *folio));

/* How many of them programs have used. */
unsigned long fr_folios_used(struct address_space *mapping, pgoff_t first, pgoff_t last);

/* For workers: how many of a file's pages are charged to another cgroup than the actor's. */
unsigned long fr_folios_foreign(struct address_space *mapping);

/* Leads back to a file's cache without holding anything, while one page stays where it is. */
struct fr_anchor {
	struct address_space *mapping;
	unsigned long pfn;
};

/* Its mapping is NULL if the page at @index is not cached. */
struct fr_anchor fr_folios_anchor(struct address_space *mapping, pgoff_t index);
/* The @pages that programs have used, and in how many separate @runs they lie. */
struct fr_use {
	u32 pages;
	u32 runs;
};

/* Adds those from @first to @last.  Returns false once the anchor has gone. */
bool fr_folios_count_used(struct fr_anchor anchor, unsigned long key, pgoff_t first, pgoff_t last,
			  struct fr_use *use);

/* Stands for an inode without pinning it; an address alone might be reused.  Never 0. */
static inline unsigned long fr_inode_key(const struct inode *inode)
{
	return fr_mix((unsigned long)inode, ((u64)inode->i_ino << 32) ^ inode->i_sb->s_dev) | 1;
}

/* Waits until a folio, or those pages, are no longer being read. */
void fr_folio_wait(struct folio *folio);
void fr_folios_wait(struct address_space *mapping, pgoff_t first, pgoff_t last);
/* Evicts those of them that are clean and not mapped, once they have been read. */
void fr_folios_drop_idle(struct address_space *mapping, pgoff_t first, pgoff_t last);

/* Whether the page at @index has been read.  Does not sleep. */
bool fr_folio_is_ready(struct address_space *mapping, pgoff_t index);
/* Whether a program has used it, rather than only readahead brought it in. */
bool fr_folio_is_used(struct folio *folio);
bool fr_folio_was_used(struct address_space *mapping, pgoff_t index);

#endif
