// SPDX-License-Identifier: GPL-2.0
#include "agenda.h"

/* A process that prunes skips stops too, so one step does not tell its order. */
#define VOTES_NEEDED	2
#define VOTES_MOST	8
#define VOTES_LEAST	(-2)
/* Stops stay this far behind the cursor, for a locale whose order is not quite ours. */
#define KEPT_BEHIND	32
#define LEAD_STEP	2
/* After so many the process is taken to have a limit of depth. */
#define PRUNES_NEEDED	4

static struct fr_stop *stop_at(struct fr_agenda *agenda, u32 place)
{
	return &agenda->stops[agenda->order[place]];
}

static u64 key_of(struct fr_name dir, bool rest)
{
	return fr_name_hash(dir, rest);
}

static u32 depth_of(struct fr_name dir)
{
	u32 slashes = 0;

	for (u32 i = 0; i < dir.length; i++)
		slashes += dir.text[i] == '/';
	return slashes;
}

static void set_name(struct fr_stop *stop, struct fr_name dir)
{
	stop->length = dir.length;
	memcpy(stop->text, dir.text, dir.length);
}

/* Or the count, if there is none.  Most searches end soon after the cursor. */
static u32 place_of(struct fr_agenda *agenda, u64 key)
{
	for (u32 place = agenda->at; place < agenda->count; place++)
		if (stop_at(agenda, place)->key == key)
			return place;
	for (u32 place = 0; place < agenda->at; place++)
		if (stop_at(agenda, place)->key == key)
			return place;
	return agenda->count;
}

void fr_agenda_init(struct fr_agenda *agenda)
{
	memset(agenda, 0, offsetof(struct fr_agenda, order));
	for (u32 i = 0; i < FR_AGENDA_STOPS; i++)
		agenda->order[i] = (u8)i;
}

struct fr_stop *fr_agenda_find(struct fr_agenda *agenda, u64 key)
{
	const u32 place = place_of(agenda, key);

	return place < agenda->count ? stop_at(agenda, place) : NULL;
}

/* A full agenda gives up its oldest stop, or else its farthest.  Returns where the new one is. */
static u32 insert(struct fr_agenda *agenda, u32 place, struct fr_name dir, bool rest)
{
	u8 *order = agenda->order;
	struct fr_stop *stop;
	u8 spare;

	if (agenda->count == FR_AGENDA_STOPS && min(agenda->at, place) > KEPT_BEHIND) {
		spare = order[0];
		memmove(order, order + 1, --place);
		agenda->at -= agenda->at <= place;
	} else if (place < FR_AGENDA_STOPS) {
		agenda->count -= agenda->count == FR_AGENDA_STOPS;
		spare = order[agenda->count];
		memmove(order + place + 1, order + place, agenda->count - place);
		agenda->at += place <= agenda->at && agenda->at < agenda->count;
		agenda->count++;
	} else {
		return FR_AGENDA_STOPS;
	}
	order[place] = spare;
	stop = stop_at(agenda, place);
	memset(stop, 0, offsetof(struct fr_stop, text));
	stop->key = key_of(dir, rest);
	stop->rest = rest;
	set_name(stop, dir);
	return place;
}

u64 fr_agenda_add(struct fr_agenda *agenda, u64 after, struct fr_name dir, bool rest)
{
	const u32 place = place_of(agenda, after);
	const u64 key = key_of(dir, rest);

	if (place == agenda->count || dir.length >= FR_STOP_NAME || fr_agenda_find(agenda, key) ||
	    (agenda->prunes >= PRUNES_NEEDED && depth_of(dir) > agenda->depth))
		return after;
	return insert(agenda, place + 1, dir, rest) < FR_AGENDA_STOPS ? key : after;
}

struct fr_stop *fr_agenda_ask(struct fr_agenda *agenda)
{
	for (u32 place = agenda->at; place < agenda->count && place <= agenda->at + agenda->lead;
	     place++) {
		struct fr_stop *stop = stop_at(agenda, place);

		if (stop->state == FR_STOP_NEW) {
			stop->state = FR_STOP_ASKED;
			stop->ahead = !stop->visited && !stop->rest;
			return stop;
		}
	}
	return NULL;
}

bool fr_agenda_is_by_name(const struct fr_agenda *agenda)
{
	return agenda->votes >= VOTES_NEEDED;
}

/* In a walk by name.  Neither lies below the other. */
static bool follows(struct fr_name dir, struct fr_name last)
{
	u32 i = 0;

	while (i < dir.length && i < last.length && dir.text[i] == last.text[i])
		i++;
	if (i == last.length || last.text[i] == '/')
		return true;
	return i < dir.length && dir.text[i] != '/' && (u8)dir.text[i] > (u8)last.text[i];
}

/* A change of order leaves no stop in its place. */
static void vote(struct fr_agenda *agenda, struct fr_name dir, bool expected)
{
	const struct fr_name last = fr_stop_name(&agenda->last);
	const bool by_name = fr_agenda_is_by_name(agenda);

	if (fr_path_is_below(dir, last))
		return;
	if (!follows(dir, last))
		agenda->votes = max(agenda->votes - 2, VOTES_LEAST);
	else if (by_name || !expected)
		agenda->votes = min(agenda->votes + 1, VOTES_MOST);
	if (fr_agenda_is_by_name(agenda) == by_name)
		return;
	agenda->count = 0;
	agenda->at = 0;
}

/**
 * struct skips - the directories that a process passes over on its way to one
 * @asked: that were read, or are being
 * @peers: that are no deeper than that one, so that pruning does not explain them
 * @deep: that are deeper than any that it has listed
 */
struct skips {
	u32 asked;
	u32 peers;
	u32 deep;
};

static struct skips skips_to(struct fr_agenda *agenda, u32 place, u32 depth)
{
	struct skips skips = {};

	for (u32 i = agenda->at; i < place && place < agenda->count; i++) {
		const struct fr_stop *stop = stop_at(agenda, i);

		if (stop->rest || stop->visited)
			continue;
		skips.asked += stop->state != FR_STOP_NEW;
		skips.peers += depth_of(fr_stop_name(stop)) <= depth;
		skips.deep += depth_of(fr_stop_name(stop)) > agenda->depth;
	}
	return skips;
}

/* The top itself may have been cached, so a step to its sibling counts as one within a tree. */
static bool stays_in_tree(struct fr_agenda *agenda, struct fr_name dir)
{
	const struct fr_name top = { agenda->last.text, agenda->top };

	if (!agenda->last.length)
		return false;
	if (fr_path_is_below(dir, top))
		return true;
	if (!fr_name_equal(fr_path_dir(dir), fr_path_dir(top)))
		return false;
	agenda->top = fr_path_dir(top).length;
	return true;
}

static struct fr_stop *arrive(struct fr_agenda *agenda, u32 place, struct skips skips, bool waited)
{
	struct fr_stop *stop = stop_at(agenda, place);
	const u32 wasted = min(skips.asked, agenda->lead / 2);
	const bool on_time = stop->state == FR_STOP_READ;

	agenda->prunes += skips.deep;
	if (wasted)
		agenda->lead = max(agenda->lead - wasted, FR_LEAD_LEAST);
	else if (stop->state == FR_STOP_ASKED || stop->load.requests)
		agenda->lead = min(agenda->lead + LEAD_STEP, FR_LEAD_MOST);
	/* It was not for either listing that the process waited. */
	agenda->stats |= waited && on_time && agenda->on_time;
	agenda->on_time = on_time;
	agenda->at = place;
	stop->visited = true;
	return stop;
}

/* What lies below @dir comes next, and then what lies beside it. */
static void stray(struct fr_agenda *agenda, struct fr_name dir)
{
	const u32 place = insert(agenda, agenda->count ? agenda->at + 1 : 0, dir, false);

	if (place == FR_AGENDA_STOPS)
		return;
	agenda->at = place;
	agenda->lead = max(agenda->lead, FR_LEAD_LEAST);
	agenda->on_time = false;
	stop_at(agenda, agenda->at)->visited = true;
	fr_agenda_add(agenda, key_of(dir, false), dir, true);
}

struct fr_stop *fr_agenda_visit(struct fr_agenda *agenda, struct fr_name dir, bool waited)
{
	const struct fr_name last = fr_stop_name(&agenda->last);
	const u32 depth = depth_of(dir);
	struct fr_stop *stop = NULL;
	struct skips skips;
	u32 place;

	/* A crawler also opens a directory to go back up. */
	if (dir.length >= FR_STOP_NAME || fr_name_equal(dir, last) ||
	    (fr_path_is_below(last, dir) && dir.length >= agenda->top))
		return NULL;
	if (!stays_in_tree(agenda, dir)) {
		fr_agenda_init(agenda);
		agenda->top = dir.length;
		set_name(&agenda->last, dir);
		return NULL;
	}
	if (depth > agenda->depth) {
		agenda->depth = depth;
		agenda->prunes = 0;
	}
	place = place_of(agenda, key_of(dir, false));
	skips = skips_to(agenda, place, depth);
	vote(agenda, dir, place < agenda->count && place > agenda->at && !skips.peers);
	if (place < agenda->count)
		stop = arrive(agenda, place, skips, waited);
	else
		stray(agenda, dir);
	set_name(&agenda->last, dir);
	return stop;
}
