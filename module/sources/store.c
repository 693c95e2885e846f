// SPDX-License-Identifier: GPL-2.0
/*
 * Jobs and the ledger count on a tally long after its model may have gone, and
 * hold no reference.  So tallies are static, and are never cleared: a label
 * notes where its own began.  They are handed out in turn, and there are spare
 * ones, so that a model's last outcomes do not pass for its successor's.
 */
#include <linux/mm.h>
#include <linux/slab.h>

#include "base/params.h"
#include "sources/store.h"

static struct fr_tally tallies[2 * FR_MAX_MODELS];

/* Guards all below.  @current_stock holds a reference to each of its models. */
static DEFINE_SPINLOCK(lock);
static struct fr_stock current_stock;
static char only[FR_LABEL_MAX + 1];
static u32 next_tally;

#define for_each_model(loaded, stock) \
	for (u32 place = 0; place < (stock)->count && ((loaded) = (stock)->models[place]); place++)

const struct fr_engine *fr_store_engine(void)
{
	return READ_ONCE(fr_params.simd) ? fr_engine_best() : &fr_engine_portable;
}

static void release(struct kref *refs)
{
	struct fr_loaded *loaded = container_of(refs, struct fr_loaded, refs);

	kvfree(loaded->model.header);
	kvfree(loaded);
}

void fr_store_put(struct fr_loaded *loaded)
{
	if (loaded)
		kref_put(&loaded->refs, release);
}

static struct fr_loaded *find(const char *label)
{
	struct fr_loaded *loaded;

	lockdep_assert_held(&lock);
	for_each_model(loaded, &current_stock)
		if (!strcasecmp(loaded->label, label))
			return loaded;
	return NULL;
}

static void take(struct fr_stock *stock, bool idle_too, u32 most)
{
	struct fr_loaded *loaded;

	spin_lock(&lock);
	stock->serial = current_stock.serial;
	stock->count = 0;
	for_each_model(loaded, &current_stock) {
		if (stock->count < most && (idle_too || !*only || !strcasecmp(loaded->label, only))) {
			kref_get(&loaded->refs);
			stock->models[stock->count++] = loaded;
		}
	}
	spin_unlock(&lock);
}

struct fr_loaded *fr_store_get(void)
{
	struct fr_stock stock;

	take(&stock, false, 1);
	return stock.count ? stock.models[0] : NULL;
}

void fr_stock_get(struct fr_stock *stock, bool idle_too)
{
	take(stock, idle_too, FR_MAX_MODELS);
}

void fr_stock_put(struct fr_stock *stock)
{
	while (stock->count)
		fr_store_put(stock->models[--stock->count]);
}

struct fr_loaded *fr_stock_find(const struct fr_stock *stock, struct fr_name path)
{
	struct fr_loaded *loaded;

	for_each_model(loaded, stock)
		if (fr_model_find(&loaded->model, path) != FR_NO_FILE)
			return loaded;
	return NULL;
}

void fr_store_count(const struct fr_loaded *loaded, struct fr_tally *sum)
{
	fr_tally_sum(sum, loaded->tally, 1);
	fr_tally_sum(sum, &loaded->before, -1);
}

void fr_store_count_all(struct fr_tally *sum)
{
	for (size_t i = 0; i < ARRAY_SIZE(tallies); i++)
		fr_tally_sum(sum, &tallies[i], 1);
}

static int check_room(const char *label, size_t size)
{
	const struct fr_loaded *old = find(label), *loaded;

	if (!old && current_stock.count == FR_MAX_MODELS)
		return -EDQUOT;
	for_each_model(loaded, &current_stock)
		if (loaded != old)
			size += loaded->model.header->size;
	return size > FR_MODELS_MAX_BYTES ? -ENOSPC : 0;
}

int fr_store_check_room(const char *label, size_t size)
{
	int error;

	spin_lock(&lock);
	error = check_room(label, size);
	spin_unlock(&lock);
	return error;
}

static bool is_taken(const struct fr_tally *tally)
{
	const struct fr_loaded *loaded;

	for_each_model(loaded, &current_stock)
		if (loaded->tally == tally)
			return true;
	return false;
}

/* A label keeps its counters when its model is replaced. */
static void give_tally(struct fr_loaded *loaded, const struct fr_loaded *old)
{
	if (old) {
		loaded->tally = old->tally;
	} else {
		do
			loaded->tally = &tallies[next_tally++ % ARRAY_SIZE(tallies)];
		while (is_taken(loaded->tally));
	}
	fr_tally_sum(&loaded->before, old ? &old->before : loaded->tally, 1);
}

/* Either may be NULL.  The caller gets the stock's reference to @old. */
static void exchange(const struct fr_loaded *old, struct fr_loaded *latest)
{
	struct fr_stock next = { .serial = current_stock.serial + 1 };
	struct fr_loaded *loaded;

	lockdep_assert_held(&lock);
	if (latest)
		next.models[next.count++] = latest;
	for_each_model(loaded, &current_stock)
		if (loaded != old)
			next.models[next.count++] = loaded;
	current_stock = next;
}

int fr_store_add(const char *label, const struct fr_model *model)
{
	struct fr_loaded *loaded = kvzalloc(sizeof(*loaded), GFP_KERNEL | __GFP_NOWARN), *old;
	int error;

	if (!loaded)
		return -ENOMEM;
	kref_init(&loaded->refs);
	strscpy(loaded->label, label, sizeof(loaded->label));
	loaded->model = *model;
	loaded->predictor.model = &loaded->model;

	spin_lock(&lock);
	old = find(label);
	error = check_room(label, model->header->size);
	if (!error) {
		give_tally(loaded, old);
		exchange(old, loaded);
		loaded->serial = current_stock.serial;
	}
	spin_unlock(&lock);
	if (error)
		kvfree(loaded);
	else
		fr_store_put(old);
	return error;
}

int fr_store_remove(const char *label)
{
	struct fr_loaded *old;

	spin_lock(&lock);
	old = find(label);
	if (old)
		exchange(old, NULL);
	spin_unlock(&lock);
	fr_store_put(old);
	return old ? 0 : -ENOENT;
}

void fr_store_set_only(const char *label)
{
	spin_lock(&lock);
	strscpy(only, label, sizeof(only));
	current_stock.serial++;
	spin_unlock(&lock);
}

void fr_store_get_only(char label[FR_LABEL_MAX + 1])
{
	spin_lock(&lock);
	memcpy(label, only, sizeof(only));
	spin_unlock(&lock);
}

void fr_store_exit(void)
{
	fr_stock_put(&current_stock);
}
