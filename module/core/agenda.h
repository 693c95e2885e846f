/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The directories that a process which crawls a tree, as du and find do, will list
 * next.  They stand in the order of a depth-first walk, so each that is read puts
 * its own right behind itself.  A cursor follows the process.
 */
#ifndef FR_AGENDA_H
#define FR_AGENDA_H

#include "lane.h"
#include "path.h"

#define FR_AGENDA_STOPS	256U
/* Directories with longer names take no part. */
#define FR_STOP_NAME	256U
/* How many stops are read ahead: at least, and at most. */
#define FR_LEAD_LEAST	2U
#define FR_LEAD_MOST	96U
/* How many stops one reading adds, so that a wide directory leaves room for the others. */
#define FR_STOP_FANOUT	64U

enum fr_stop_state { FR_STOP_NEW, FR_STOP_ASKED, FR_STOP_READ };

/**
 * struct fr_stop - a directory on the way
 * @key: of @text and @rest
 * @load: what reading it took, until that is accounted for
 * @cost: of @load
 * @state: how far that reading is
 * @rest: it stands for the directories that follow this one in its parent
 * @visited: the process has listed it
 * @ahead: it was asked for before that
 * @length: of @text
 * @text: its name
 */
struct fr_stop {
	u64 key;
	struct fr_load load;
	u64 cost;
	enum fr_stop_state state;
	bool rest;
	bool visited;
	bool ahead;
	u32 length;
	char text[FR_STOP_NAME];
};

/**
 * struct fr_agenda - one process's way
 * @count: of the stops in use
 * @at: the place of the one that the process listed last
 * @lead: how many from there on are to be read
 * @votes: for the order of names, against the order of the listing
 * @on_time: that last one had been read
 * @stats: the process needs the files' inodes too
 * @top: the length of the directory that holds all it has listed
 * @depth: of the deepest of those
 * @prunes: how many that lie deeper it has passed over
 * @last: that last one; only its name is set
 * @order: indexes of @stops; those in use come first
 * @stops: in no order
 */
struct fr_agenda {
	u32 count;
	u32 at;
	u32 lead;
	s32 votes;
	bool on_time;
	bool stats;
	u32 top;
	u32 depth;
	u32 prunes;
	struct fr_stop last;
	u8 order[FR_AGENDA_STOPS];
	struct fr_stop stops[FR_AGENDA_STOPS];
};

static inline struct fr_name fr_stop_name(const struct fr_stop *stop)
{
	return (struct fr_name){ stop->text, stop->length };
}

void fr_agenda_init(struct fr_agenda *agenda);

/*
 * The process is about to list @dir, and has @waited for storage since its last
 * listing.  Returns the stop, if that was foreseen.
 */
struct fr_stop *fr_agenda_visit(struct fr_agenda *agenda, struct fr_name dir, bool waited);

/* The next stop to read, which then counts as asked for, or NULL. */
struct fr_stop *fr_agenda_ask(struct fr_agenda *agenda);

/* NULL once it has been pushed out.  Any stop is good only until the next is added. */
struct fr_stop *fr_agenda_find(struct fr_agenda *agenda, u64 key);

/* Puts a stop behind the one with the key @after.  Returns the key to go on from. */
u64 fr_agenda_add(struct fr_agenda *agenda, u64 after, struct fr_name dir, bool rest);

/* Whether the process takes each directory's entries by name, and not as they are listed. */
bool fr_agenda_is_by_name(const struct fr_agenda *agenda);

#endif
