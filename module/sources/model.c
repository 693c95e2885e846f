// SPDX-License-Identifier: GPL-2.0
/*
 * Fetches what followed a recorded file in training.
 *
 * Every model knows libc, and would fetch its own program after it.  So only one
 * guesses at each touch.  A process and its children stay with a model while that
 * knows their files, and otherwise turn to the latest one that does.
 */
#include <linux/sched/clock.h>

#include "base/params.h"
#include "fetch/fetch.h"
#include "fetch/governor.h"
#include "fetch/queue.h"
#include "sources/model.h"

/* Sets the notes of a process's model apart from others about that process. */
#define LEADER_KEY 0x6c6561646572ULL

static struct fr_loaded *leader_of(const struct fr_trigger *trigger)
{
	const struct fr_stock *stock = trigger->stock;
	const u64 *lineage = trigger->touch.lineage;

	fr_notes_open(trigger->notes, trigger->touch.domain);
	for (u32 i = 0; i < FR_LINEAGE && lineage[i]; i++) {
		const u32 *place = fr_notes_find(trigger->notes, fr_mix(lineage[i], LEADER_KEY));

		if (place && *place < stock->count)
			return stock->models[*place];
	}
	return stock->models[0];
}

struct fr_loaded *fr_model_choose(const struct fr_trigger *trigger)
{
	const struct fr_stock *stock = trigger->stock;
	struct fr_loaded *leader;

	if (stock->count < 2)
		return stock->count ? stock->models[0] : NULL;
	leader = leader_of(trigger);
	if (fr_model_find(&leader->model, trigger->touch.path) != FR_NO_FILE)
		return leader;
	return fr_stock_find(stock, trigger->touch.path) ?: leader;
}

/* A change of the stock changes the domain too, so a place means the same while it is noted. */
static void note_leader(const struct fr_trigger *trigger)
{
	for (u32 place = 0; place < trigger->stock->count; place++)
		if (trigger->stock->models[place] == trigger->loaded)
			fr_notes_set(trigger->notes, fr_mix(trigger->touch.lineage[0], LEADER_KEY),
				     place);
}

static bool submit(const struct fr_guess *guess, void *data)
{
	const struct fr_trigger *trigger = data;

	return fr_queue_submit(fr_fetch_job(guess), trigger->actor, trigger->loaded->tally);
}

static bool ask(struct fr_trigger *trigger, struct fr_loaded *loaded)
{
	struct fr_predictor *predictor = &loaded->predictor;

	trigger->loaded = loaded;
	predictor->numbering = loaded->serial;
	predictor->notes = trigger->notes;
	predictor->engine = fr_store_engine();
	predictor->table_share = READ_ONCE(fr_params.gru) ? loaded->model.header->table_share : 256;
	if (trigger->miss.file)
		return fr_predict_rest(predictor, &trigger->touch, &trigger->miss, trigger->outlook,
				       submit, trigger);
	return fr_predict(predictor, &trigger->touch, trigger->outlook, submit, trigger);
}

/* If the chosen one lacks the name, all do; but any of them may know it from another place. */
static bool ask_in_turn(struct fr_trigger *trigger)
{
	struct fr_loaded *chosen = trigger->loaded;

	if (ask(trigger, chosen))
		return true;
	for (u32 i = 0; i < trigger->stock->count; i++)
		if (trigger->stock->models[i] != chosen && ask(trigger, trigger->stock->models[i]))
			return true;
	trigger->loaded = chosen;
	return false;
}

static void touched(struct fr_trigger *trigger)
{
	u64 start;

	if (!trigger->loaded)
		return;
	fr_governor_touched(trigger->actor, trigger->loaded->tally, &trigger->clock);
	start = local_clock();
	if (!trigger->fresh || !ask_in_turn(trigger))
		return;
	trigger->known = true;
	if (trigger->stock->count > 1)
		note_leader(trigger);
	if (trigger->loaded->predictor.foreseen && trigger->touch.missed) {
		fr_governor_foreseen(trigger->actor, trigger->loaded->tally);
		fr_queue_kick();
	}
	fr_count(inference_steps);
	fr_count_by(inference_ns, max_t(s64, local_clock() - start, 0));
}

static void missed(struct fr_trigger *trigger)
{
	trigger->known = trigger->loaded && ask_in_turn(trigger);
}

struct fr_source fr_model_source = { .name = "model", .touched = touched, .missed = missed };
