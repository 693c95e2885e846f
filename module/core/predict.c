// SPDX-License-Identifier: GPL-2.0
/*
 * The touched file's table proposes successors, and the table and the GRU
 * score them together, so nothing here grows with the number of files.
 *
 * The notes stop a file from being asked for twice.  They have no lifetime.
 * Instead, a miss on a file that they hold to be cached shows that the cache
 * has been emptied since, and the domain's notes are then dropped as a whole.
 */
#include "predict.h"

/* The opener reads this much by itself, as soon as a worker could. */
#define SMALL_BLOCKS	8
#define OWN_LOGIT	(2 << FR_LOGIT_BITS)
#define FAR_STEP	(2 << FR_LOGIT_BITS)
/* Most candidates are far ones.  While a run goes as expected, they can wait a few touches. */
#define FAR_EVERY	4
#define NEAR_WINDOWS	2
#define SIZE_STEP	(1 << (FR_LOGIT_BITS - 2))
/* A guess of a file's rest needs about this long to get ahead of the program. */
#define REST_MS		16
#define LOOKUP_KEY	(1ULL << 32)
#define NUMBERING_KEY	(2ULL << 32)

/* A process starts from its nearest ancestor's state, so forks and exits need no hook. */
static struct fr_process *find_process(struct fr_predictor *predictor, const u64 *lineage)
{
	struct fr_process *process = &predictor->processes[lineage[0] % FR_PROCESSES];

	for (u32 i = 0; i < FR_LINEAGE && lineage[i]; i++) {
		const struct fr_process *kin = &predictor->processes[lineage[i] % FR_PROCESSES];

		if (kin->id != lineage[i])
			continue;
		if (kin != process)
			*process = *kin;
		process->id = lineage[0];
		return process;
	}
	*process = (struct fr_process){ .id = lineage[0] };
	return process;
}

static u64 moved_key(const struct fr_predictor *predictor, u64 key, struct fr_name recorded)
{
	const struct fr_move *move = &predictor->process->move;

	key += predictor->numbering * NUMBERING_KEY;
	return fr_move_covers(move, predictor->model, recorded) ? key + move->hash : key;
}

static u64 file_key(const struct fr_predictor *predictor, u32 file)
{
	if (!predictor->process->move.hash)
		return file + predictor->numbering * NUMBERING_KEY;
	return moved_key(predictor, file, fr_model_name(predictor->model, file));
}

static bool offer(struct fr_predictor *predictor, struct fr_guess *guess, u64 key)
{
	guess->path = fr_move_apply(&predictor->process->move, predictor->model, guess->path,
				    predictor->buffer);
	if (!predictor->fn(guess, predictor->data))
		return false;
	fr_notes_set(predictor->notes, key, predictor->touch->now);
	return true;
}

static struct fr_guess guess_of(const struct fr_model *model, u32 id, u32 distance, s32 logit)
{
	const struct fr_file *file = &model->files[id];

	return (struct fr_guess){ FR_GUESS_FILE, fr_model_name(model, id),
				  &model->extents[file->extents], file[1].extents - file->extents,
				  file->blocks, distance, logit };
}

/* Offers the lookups that come before @file, and then @file. */
static bool offer_file(struct fr_predictor *predictor, u32 file, u32 distance, s32 logit)
{
	const struct fr_model *model = predictor->model;
	struct fr_guess guess = { .distance = distance, .logit = logit };

	for (u32 i = model->files[file].lookups; i < model->files[file + 1].lookups; i++) {
		u32 lookup = model->lookups[i];
		u64 key;

		guess.kind = lookup & FR_LOOKUP_DIR ? FR_GUESS_DIR : FR_GUESS_LOOKUP;
		guess.path = fr_name_of(model->names + (lookup & ~FR_LOOKUP_DIR));
		key = moved_key(predictor, LOOKUP_KEY + lookup, guess.path);
		if (!fr_notes_find(predictor->notes, key) && !offer(predictor, &guess, key))
			return false;
	}
	guess = guess_of(model, file, distance, logit);
	return offer(predictor, &guess, file_key(predictor, file));
}

/*
 * A far successor will be scored again, with more known, before it is needed,
 * so only a surer one is worth fetching now.  And a few large files make up
 * most wasted bytes: the bar rises with each doubling from 64 KiB to 1 MiB.
 */
static s32 bar(struct fr_outlook outlook, u32 distance, u32 blocks)
{
	u32 beyond = distance > outlook.window ? distance - outlook.window : 0;
	s32 doublings = clamp(ilog2(blocks | 1) - 4, 0, 4);

	return outlook.threshold + (s32)(beyond * FAR_STEP / outlook.window) + doublings * SIZE_STEP;
}

static u32 propose(struct fr_predictor *predictor, u32 file, u32 reach)
{
	const struct fr_model *model = predictor->model;
	u32 count = 0;

	for (u32 i = model->files[file].links; i < model->files[file + 1].links; i++) {
		const struct fr_link *link = &model->links[i];

		for (u32 n = 0; n < link->count && link->distance + n <= reach; n++) {
			if (fr_notes_find(predictor->notes, file_key(predictor, link->first + n)))
				continue;
			predictor->candidates[count] = link->first + n;
			predictor->distances[count] = link->distance + n;
			predictor->table_logits[count++] =
				link->logit * (1 << (FR_LOGIT_BITS - FR_LINK_BITS));
		}
	}
	return count;
}

static void offer_successors(struct fr_predictor *predictor, u32 file, struct fr_outlook outlook)
{
	const s32 share = (s32)predictor->table_share;
	const bool far = predictor->touch->missed || !(++predictor->process->hits % FAR_EVERY);
	u32 count = propose(predictor, file, outlook.window * (far ? FR_FAR_WINDOWS : NEAR_WINDOWS));

	fr_gru_run(predictor->engine, predictor->model, &predictor->process->state, file,
		   predictor->candidates, count, predictor->gru_logits);

	for (u32 i = 0; i < count; i++) {
		const u32 next = predictor->candidates[i], distance = predictor->distances[i];
		s32 logit = (share * predictor->table_logits[i] +
			     (256 - share) * predictor->gru_logits[i]) / 256;

		if (logit >= bar(outlook, distance, predictor->model->files[next].blocks) &&
		    !offer_file(predictor, next, distance, logit))
			break;
	}
}

bool fr_note_touch(struct fr_notes *notes, const struct fr_model *model,
		   const struct fr_touch *touch)
{
	const u64 key = fr_name_hash(touch->path, 0);
	const u32 *when;
	bool fresh = true;

	fr_notes_open(notes, touch->domain);
	/* A miss is noted twice: a guess that shared its one slot would hide each emptying of the cache. */
	when = fr_notes_find(notes, key) ?: fr_notes_find(notes, ~key);
	if (when && touch->missed) {
		u32 file = model ? fr_model_find(model, touch->path) : FR_NO_FILE;

		fresh = file == FR_NO_FILE ? touch->now - *when > FR_RECENT_MS :
					     model->files[file].blocks > 0;
		if (fresh)
			fr_notes_forget(notes, touch->domain);
	}
	fr_notes_set(notes, key, touch->now);
	if (touch->missed)
		fr_notes_set(notes, ~key, touch->now);
	return fresh;
}

/* Notes that @file needs no guess, except for the rest of it if it was missed. */
static void note_file(struct fr_predictor *predictor, u32 file)
{
	const struct fr_touch *touch = predictor->touch;
	const u32 blocks = touch->missed ? predictor->model->files[file].blocks : 0;
	const u64 key = file_key(predictor, file);
	const u32 *when = fr_notes_find(predictor->notes, key);

	if (blocks && when && touch->now - *when > FR_RECENT_MS) {
		fr_notes_forget(predictor->notes, touch->domain);
		when = NULL;
	}
	predictor->foreseen = when;
	if (blocks > SMALL_BLOCKS && !when) {
		struct fr_guess guess = guess_of(predictor->model, file, 0, OWN_LOGIT);

		guess.path = touch->path;
		predictor->fn(&guess, predictor->data);
	}
	fr_notes_set(predictor->notes, key, touch->now);
}

static u32 identify(struct fr_predictor *predictor, const struct fr_touch *touch, fr_guess_fn *fn,
		    void *data)
{
	predictor->touch = touch;
	predictor->fn = fn;
	predictor->data = data;
	predictor->process = find_process(predictor, touch->lineage);
	return fr_move_identify(&predictor->process->move, predictor->model, predictor->notes,
				touch->path, predictor->buffer);
}

bool fr_predict(struct fr_predictor *predictor, const struct fr_touch *touch,
		struct fr_outlook outlook, fr_guess_fn *fn, void *data)
{
	const u32 file = identify(predictor, touch, fn, data);

	if (file == FR_NO_FILE)
		return false;
	note_file(predictor, file);
	offer_successors(predictor, file, outlook);
	return true;
}

/* Returns false if the miss lies off the recorded path. */
static bool start_at(struct fr_guess *guess, u32 block)
{
	for (; guess->nr_extents; guess->nr_extents--, guess->extents++)
		if (block - guess->extents->first < guess->extents->count)
			break;
	guess->from = block;
	return guess->nr_extents;
}

/* A file that was partly cached, or is open for writing, has had no first touch before this. */
bool fr_predict_rest(struct fr_predictor *predictor, const struct fr_touch *touch,
		     const struct fr_miss *miss, struct fr_outlook outlook, fr_guess_fn *fn, void *data)
{
	const u32 file = identify(predictor, touch, fn, data);
	struct fr_guess guess;
	const u32 *when;
	bool first;

	if (file == FR_NO_FILE)
		return false;
	when = fr_notes_find(predictor->notes, file_key(predictor, file));
	if (when && touch->now - *when < REST_MS)
		return true;
	first = !when;
	fr_notes_set(predictor->notes, file_key(predictor, file), touch->now);
	guess = guess_of(predictor->model, file, 0, OWN_LOGIT);
	guess.path = touch->path;
	guess.file = miss->file;
	guess.writes = miss->writes;
	if (start_at(&guess, miss->block) && guess.blocks > SMALL_BLOCKS)
		fn(&guess, data);
	if (first)
		offer_successors(predictor, file, outlook);
	return true;
}
