// SPDX-License-Identifier: GPL-2.0
#include <linux/memcontrol.h>
#include <linux/memory_hotplug.h>

#include "base/compat.h"
#include "fetch/folios.h"

static unsigned long overlap(struct folio *folio, pgoff_t first, pgoff_t last)
{
	return min(folio_next_index(folio), last + 1) - max(folio->index, first);
}

static unsigned long visit(struct address_space *mapping, pgoff_t first, pgoff_t last,
			   void (*fn)(struct folio *folio), bool (*counts)(struct folio *folio))
{
	unsigned long pages = 0;
	struct folio_batch batch;
	pgoff_t next = first;

	folio_batch_init(&batch);
	while (next <= last && filemap_get_folios(mapping, &next, last, &batch)) {
		for (unsigned int i = 0; i < folio_batch_count(&batch); i++) {
			struct folio *folio = batch.folios[i];

			if (!counts || counts(folio))
				pages += overlap(folio, first, last);
			if (fn)
				fn(folio);
			folio_put(folio);
		}
		folio_batch_init(&batch);
		cond_resched();
	}
	/* A large folio may have replaced some that were counted already. */
	return min(pages, last - first + 1);
}

unsigned long fr_folios_visit(struct address_space *mapping, pgoff_t first, pgoff_t last,
			      void (*fn)(struct folio *folio))
{
	return visit(mapping, first, last, fn, NULL);
}

unsigned long fr_folios_used(struct address_space *mapping, pgoff_t first, pgoff_t last)
{
	return visit(mapping, first, last, NULL, fr_folio_is_used);
}

static bool is_foreign(struct folio *folio)
{
	bool foreign = false;

#ifdef CONFIG_MEMCG
	rcu_read_lock();
	foreign = folio_memcg(folio) != current->active_memcg;
	rcu_read_unlock();
#endif
	return foreign;
}

unsigned long fr_folios_foreign(struct address_space *mapping)
{
	return visit(mapping, 0, LONG_MAX, NULL, is_foreign);
}

void fr_folio_wait(struct folio *folio)
{
	folio_wait_locked_killable(folio);
}

void fr_folios_wait(struct address_space *mapping, pgoff_t first, pgoff_t last)
{
	fr_folios_visit(mapping, first, last, fr_folio_wait);
}

static bool test(struct address_space *mapping, pgoff_t index, bool (*fn)(struct folio *folio))
{
	struct folio *folio = filemap_get_folio(mapping, index);
	bool result;

	if (IS_ERR_OR_NULL(folio))
		return false;
	result = fn(folio);
	folio_put(folio);
	return result;
}

static bool is_ready(struct folio *folio)
{
	return folio_test_uptodate(folio);
}

bool fr_folio_is_ready(struct address_space *mapping, pgoff_t index)
{
	return test(mapping, index, is_ready);
}

bool fr_folio_is_used(struct folio *folio)
{
	return folio_test_referenced(folio) || folio_test_active(folio) || folio_mapped(folio);
}

bool fr_folio_was_used(struct address_space *mapping, pgoff_t index)
{
	return test(mapping, index, fr_folio_is_used);
}

struct fr_anchor fr_folios_anchor(struct address_space *mapping, pgoff_t index)
{
	struct folio *folio = filemap_get_folio(mapping, index);
	struct fr_anchor anchor = {};

	if (!IS_ERR_OR_NULL(folio)) {
		anchor = (struct fr_anchor){ mapping, folio_pfn(folio) };
		folio_put(folio);
	}
	return anchor;
}

/* An inode loses its pages before it is freed, and is freed only after a grace period. */
static bool holds(struct fr_anchor anchor, unsigned long key)
{
	struct page *page = pfn_to_online_page(anchor.pfn);

	return page && !PageTail(page) && READ_ONCE(page_folio(page)->mapping) == anchor.mapping &&
	       fr_inode_key(anchor.mapping->host) == key;
}

bool fr_folios_count_used(struct fr_anchor anchor, unsigned long key, pgoff_t first, pgoff_t last,
			  struct fr_use *use)
{
	pgoff_t next = first, run_end = ULONG_MAX;
	struct folio_batch batch;
	unsigned long used = 0;
	bool held;

	do {
		folio_batch_init(&batch);
		rcu_read_lock();
		held = anchor.mapping && holds(anchor, key);
		if (held)
			filemap_get_folios(anchor.mapping, &next, last, &batch);
		rcu_read_unlock();
		for (unsigned int i = 0; i < folio_batch_count(&batch); i++) {
			struct folio *folio = batch.folios[i];

			if (fr_folio_is_used(folio)) {
				used += overlap(folio, first, last);
				use->runs += folio->index != run_end;
				run_end = folio_next_index(folio);
			}
			folio_put(folio);
		}
	} while (folio_batch_count(&batch) && next <= last);
	use->pages += min(used, last - first + 1);
	return held;
}

/* Unlike invalidate_mapping_pages(), this waits for a read, and minds no reference. */
static void drop_if_idle(struct folio *folio)
{
	struct address_space *mapping = READ_ONCE(folio->mapping);

	if (mapping && !folio_mapped(folio) && !folio_test_dirty(folio) && !folio_test_writeback(folio))
		invalidate_inode_pages2_range(mapping, folio->index, folio_next_index(folio) - 1);
}

void fr_folios_drop_idle(struct address_space *mapping, pgoff_t first, pgoff_t last)
{
	fr_folios_visit(mapping, first, last, drop_if_idle);
}
