/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What was fetched and has not yet been seen to be used.  An entry holds its
 * pages' part of the budget and of the stake until they are, or until it expires.
 */
#ifndef FR_LEDGER_H
#define FR_LEDGER_H

#include "core/budget.h"
#include "fetch/folios.h"
#include "fetch/job.h"

struct fr_entry;

/**
 * struct fr_part - what one flight adds to an entry
 * @span: how many more pages of the extents it covers, cached or not
 * @marked: how many of those had been used already
 * @pages: that it reads; the entry takes over their budget
 * @requests: in which it does
 * @cost: of those
 * @anchor: one of them
 */
struct fr_part {
	u32 span;
	u32 marked;
	u32 pages;
	u32 requests;
	u64 cost;
	struct fr_anchor anchor;
};

void fr_ledger_exit(void);

/*
 * Enters @inode, of which @job is about to read what @guess says, in pages.  The job
 * must close the entry.  @undo, if not NULL, is taken over: a job that evicts them again.
 */
struct fr_entry *fr_ledger_open(struct fr_job *job, const struct inode *inode,
				const struct fr_guess *guess, struct fr_job *undo);
void fr_ledger_add(struct fr_entry *entry, const struct fr_part *part);
void fr_ledger_close(struct fr_entry *entry);

/* Whether @entry is that of @inode, whether a program has opened it, and to write too. */
bool fr_ledger_is_of(const struct fr_entry *entry, const struct inode *inode);
bool fr_ledger_is_claimed(const struct fr_entry *entry);
bool fr_ledger_is_shared(const struct fr_entry *entry);

/* @inode was opened.  Returns whether we had fetched it.  Cheap if not, and never sleeps. */
bool fr_ledger_claim(struct inode *inode, bool writes);

/* Looks at what programs have used of the entries that are due within @lead nanoseconds. */
void fr_ledger_audit(u64 lead);
/* How many entries have not been opened. */
unsigned long fr_ledger_pending(void);

/* Counts a first touch of @actor's, and fits @base to how that user's fetches turn out. */
struct fr_outlook fr_ledger_outlook(const struct fr_actor *actor, struct fr_outlook base,
				    u32 shortages);

/* Settles one fetch of @actor's domain that is long overdue, and returns its undo job. */
struct fr_job *fr_ledger_give_up(const struct fr_actor *actor);

#endif
