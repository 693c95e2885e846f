// SPDX-License-Identifier: GPL-2.0
#include "sources/seats.h"

static struct fr_seat *seat_at(const struct fr_seats *seats, u32 row)
{
	return seats->rows + row * seats->size;
}

void *fr_seat_find(const struct fr_seats *seats, u64 id)
{
	for (u32 row = 0; row < seats->count; row++)
		if (seat_at(seats, row)->id == id)
			return seat_at(seats, row);
	return NULL;
}

static bool is_of(const struct fr_seat *seat, u16 user)
{
	return seat->id && seat->user == user;
}

void *fr_seat_take(const struct fr_seats *seats, struct fr_seat holder)
{
	struct fr_seat *oldest = NULL;
	u32 owned = 0;

	for (u32 row = 0; row < seats->count; row++)
		owned += is_of(seat_at(seats, row), holder.user);
	for (u32 row = 0; row < seats->count; row++) {
		struct fr_seat *seat = seat_at(seats, row);
		const u32 silence = holder.seen - seat->seen;

		if ((owned >= seats->each && !is_of(seat, holder.user)) ||
		    (seat->id && seats->is_kept && seats->is_kept(seat, silence)))
			continue;
		if (!oldest || !seat->id || (oldest->id && silence > holder.seen - oldest->seen))
			oldest = seat;
	}
	if (oldest)
		*oldest = holder;
	return oldest;
}
