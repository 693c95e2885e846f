// SPDX-License-Identifier: GPL-2.0
/*
 * As with readahead, the reach doubles while the reader keeps up and halves
 * when it misses.  Each failure doubles the wait for the next try, so a process
 * that follows no order causes a number of checks that grows as the logarithm.
 */
#include "trail.h"

/* A slower reader would not get to further files within their lifetime. */
#define BRISK_MS	2000
#define LONGEST_REST	(1U << 20)

static u8 kind_of(struct fr_name path)
{
	return (u8)fr_name_hash(fr_path_extension(fr_path_base(path)), 0);
}

bool fr_trail_wants(const struct fr_trail *trail, struct fr_name path)
{
	return trail->nr_kinds == FR_TRAIL_KINDS ||
	       memchr(trail->kinds, kind_of(path), trail->nr_kinds);
}

static void widen(struct fr_trail *trail, struct fr_name last, struct fr_name path)
{
	const u32 shared = fr_path_shared_dir(last, path);

	trail->news |= !trail->roams || shared < trail->top;
	trail->roams = true;
	trail->top = min(trail->top, shared);
}

void fr_trail_add(struct fr_trail *trail, struct fr_name path, bool known)
{
	const struct fr_name last = fr_trail_name(trail, FR_TRAIL - 1), dir = fr_path_dir(path);
	const bool moved = !fr_name_equal(fr_path_dir(last), dir);
	char *name;

	if (path.length >= FR_TRAIL_NAME || (known && !trail->reach)) {
		trail->count = 0;
		return;
	}
	/* It starts within one directory, which has been listed for its siblings anyway. */
	if (!trail->reach && (moved || !trail->count)) {
		trail->count = 0;
		trail->nr_kinds = 0;
	}
	if (!trail->count) {
		trail->top = dir.length;
		trail->roams = false;
	} else if (moved) {
		widen(trail, last, path);
	}
	if (!fr_trail_wants(trail, path)) {
		trail->kinds[trail->nr_kinds++] = kind_of(path);
		trail->news = true;
	}
	name = trail->names[trail->count++ % FR_TRAIL];
	memcpy(name, path.text, path.length);
	name[path.length] = '\0';
	trail->since++;
}

static void fall_back(struct fr_trail *trail)
{
	trail->reach /= 2;
	if (trail->reach >= FR_REACH_FIRST / 2)
		return;
	trail->reach = 0;
	trail->rest = min(2 * trail->rest + FR_TRAIL, LONGEST_REST);
	trail->since = 0;
}

struct fr_stride fr_trail_ask(struct fr_trail *trail, const struct fr_touch *touch)
{
	struct fr_stride stride = { trail->reach };

	if (trail->count < FR_TRAIL)
		return (struct fr_stride){};
	if (!trail->reach) {
		stride.reach = trail->since < trail->rest ? 0 : FR_REACH_FIRST;
	} else if (trail->news) {
		/* That explains any miss, and the last sweep has left files out. */
	} else if (touch->missed) {
		fall_back(trail);
		stride.reach = trail->reach;
	} else if (trail->since < trail->reach / 2) {
		stride.reach = 0;
	} else {
		stride.issued = trail->reach - min(trail->since, trail->reach);
		if (touch->now - trail->asked < BRISK_MS)
			stride.reach = min(2 * trail->reach, FR_REACH_MOST);
	}
	if (stride.reach) {
		trail->news = false;
		trail->asked = touch->now;
		trail->since = 0;
	}
	return stride;
}

void fr_trail_settle(struct fr_trail *trail, struct fr_stride stride, bool in_order)
{
	if (in_order) {
		trail->reach = stride.reach;
		if (trail->reach >= FR_REACH_SURE)
			trail->rest = 0;
		return;
	}
	/* It may only have jumped to its next argument, so look at a fresh trail. */
	trail->count = 0;
	trail->news = true;
	fall_back(trail);
}

bool fr_trail_is_sure(const struct fr_trail *trail, u32 now)
{
	return trail->reach >= FR_REACH_SURE && now - trail->asked < BRISK_MS;
}
