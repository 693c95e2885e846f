/* SPDX-License-Identifier: GPL-2.0 */
/* A source's table of the few programs that it watches.  For the pipeline's work item. */
#ifndef FR_SEATS_H
#define FR_SEATS_H

#include "sources/source.h"

/**
 * struct fr_seat - the first member of a row
 * @id: of its holder, or 0
 * @user: the holder's account
 * @seen: when it last did anything, in milliseconds; for the source to keep
 */
struct fr_seat {
	u64 id;
	u16 user;
	u32 seen;
};

/**
 * struct fr_seats - a table
 * @rows: an array
 * @size: of one row
 * @count: of the rows
 * @each: how many one user may hold
 * @is_kept: optional; whether a holder that has been silent for so long must stay
 */
struct fr_seats {
	void *rows;
	size_t size;
	u32 count;
	u32 each;
	bool (*is_kept)(const struct fr_seat *seat, u32 silence);
};

#define FR_SEATS(rows, each, is_kept) { rows, sizeof(*(rows)), ARRAY_SIZE(rows), each, is_kept }

static inline struct fr_seat fr_seat_of_process(const struct fr_trigger *trigger)
{
	const struct fr_touch *touch = &trigger->touch;

	return (struct fr_seat){ fr_mix(touch->domain, fr_mix(touch->lineage[0], 0)) | 1,
				 trigger->actor->account.user, touch->now };
}

/* Both return a row, or NULL. */
void *fr_seat_find(const struct fr_seats *seats, u64 id);
/* In place of the holder that has been silent longest.  The rest of the row is still that one's. */
void *fr_seat_take(const struct fr_seats *seats, struct fr_seat holder);

#endif
