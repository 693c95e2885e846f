// SPDX-License-Identifier: GPL-2.0
/*
 * A right guess leaves no miss to follow, so a course is seen again only where the guess
 * ends.  Each guess goes as far again as the course has come.  That costs one miss for
 * each doubling, needs no hook on reads that hit, and at most doubles what a reader that
 * stops has read.
 *
 * Equal steps are fetched one by one.  Unequal ones can only be read through, which pays
 * while a step costs less than the trips that it saves.
 */
#include "course.h"

/* Random misses line up too, but rarely for so many steps. */
#define EVEN_STEPS	3
#define UNEVEN_STEPS	5
/* And only with more than this many others between two of those. */
#define STRANGERS	1
/* No storage makes it pay to read through longer skips. */
#define LONGEST_SKIP	512
/* A pool's threads take pieces in order, and send their reads up to so many pieces out of it. */
#define JITTER		8
/* How far a stride may have strayed from its estimate by the end of a guess. */
#define DRIFT		4
#define LEAST_STEPS	8U
#define MOST_BLOCKS	8192U
/* Backwards, the nearest piece must come first. */
#define PIECE		128U
#define LOGIT		(2 << FR_LOGIT_BITS)

/* How far @block lies from the start, in the course's direction. */
static s64 along(const struct fr_course *course, u32 block)
{
	const s64 distance = (s64)block - course->first;

	return course->last < course->first ? -distance : distance;
}

static u32 span_of(const struct fr_course *course)
{
	return (u32)along(course, course->last);
}

static u32 frontier_of(const struct fr_course *course)
{
	return max(course->reach, span_of(course));
}

static u32 mean_step(const struct fr_course *course)
{
	return course->steps ? span_of(course) / course->steps : 0;
}

/* From @block to the stretch between the latest miss and the end of the guesses. */
static u32 distance_to(const struct fr_course *course, u32 block)
{
	const s64 at = along(course, block), span = span_of(course);

	return (u32)(at < span ? span - at : max(at - frontier_of(course), 0LL));
}

static u32 steps_to(const struct fr_course *course, u32 block)
{
	const u64 span = span_of(course);

	return (u32)div64_u64((along(course, block) - span) * course->steps + span / 2, span);
}

/* How far into the file @block lies beyond the nearest of the steps to come. */
static s64 off_stride(const struct fr_course *course, u32 block)
{
	const u64 steps = course->steps + steps_to(course, block);
	const s64 off = along(course, block) - (s64)div64_u64(steps * span_of(course), course->steps);

	return course->last < course->first ? -off : off;
}

static bool is_ahead(const struct fr_course *course, u32 block)
{
	return course->even && along(course, block) > span_of(course) &&
	       distance_to(course, block) <= mean_step(course) + DRIFT;
}

/* A stride need not be a whole number of blocks. */
static bool is_on_stride(const struct fr_course *course, u32 block)
{
	const u32 steps = is_ahead(course, block) ? steps_to(course, block) : 0;
	const s64 most = course->reach ? DRIFT : 1;

	return steps && off_stride(course, block) >= -most && off_stride(course, block) <= most;
}

static bool is_straggler(const struct fr_course *course, u32 block)
{
	return block == course->last ||
	       (!course->fault && course->steps > 1 && along(course, block) < span_of(course) &&
		distance_to(course, block) <= JITTER * course->length);
}

static bool is_steady(const struct fr_course *course)
{
	return course->steps >= (course->even ? EVEN_STEPS : UNEVEN_STEPS);
}

/* @since: how many misses have come since the course's latest. */
static bool is_skip(const struct fr_course *course, u32 block, u32 since)
{
	return course->steps && along(course, block) > span_of(course) &&
	       (since <= STRANGERS || is_steady(course)) &&
	       mean_step(course) <= LONGEST_SKIP + course->length &&
	       distance_to(course, block) <= min(8 * mean_step(course), LONGEST_SKIP + course->length);
}

static struct fr_course *nearest_to(struct fr_courses *courses, u32 block)
{
	struct fr_course *nearest = NULL;

	for (struct fr_course *course = courses->all; course < courses->all + FR_COURSES; course++) {
		if (is_on_stride(course, block))
			return course;
		if (course->length &&
		    (!nearest || distance_to(course, block) < distance_to(nearest, block)))
			nearest = course;
	}
	return nearest;
}

static struct fr_course *oldest_of(struct fr_courses *courses)
{
	struct fr_course *oldest = courses->all;

	for (u32 i = 1; i < FR_COURSES; i++)
		if (courses->all[i].seen < oldest->seen)
			oldest = &courses->all[i];
	return oldest;
}

/* Any two misses may be the first step of a stride.  A far one may also be another thread's. */
static struct fr_course *begin(struct fr_courses *courses, struct fr_course *nearest, u32 block)
{
	const u32 first = nearest ? nearest->last : block;
	struct fr_course *course = nearest && distance_to(nearest, block) <= LONGEST_SKIP ?
				   nearest : oldest_of(courses);

	*course = (struct fr_course){ first, block, .steps = first != block, .even = first != block };
	course->step = span_of(course);
	return course;
}

/* A stride often follows a header, whose miss must not make it uneven for good. */
static void advance(struct fr_course *course, u32 block, bool even)
{
	const u32 step = (u32)along(course, block) - span_of(course);
	/* The rest of the guess will be off as well. */
	const bool astray = even && (u64)(off_stride(course, block) + 1) > 2;

	if (!even && !course->reach && step - course->step + 1 <= 2) {
		course->first = course->last < block ? course->last - course->step :
						       course->last + course->step;
		course->steps = 1;
		even = true;
	}
	course->steps += course->reach > span_of(course) ? max(steps_to(course, block), 1U) : 1;
	course->step = step;
	course->even = even;
	course->last = block;
	if (astray)
		course->reach = span_of(course);
}

const struct fr_course *fr_courses_note(struct fr_courses *courses, const struct fr_miss *miss,
					u32 trips)
{
	struct fr_course *course = nearest_to(courses, miss->block);
	/* A guess that is slightly off leaves only the tail of a step to miss. */
	const u32 got = course && course->even && !distance_to(course, miss->block) ?
			course->length - min(miss->length, course->length) : 0;

	if (course && is_on_stride(course, miss->block - got))
		advance(course, miss->block - got, true);
	else if (course && is_skip(course, miss->block, courses->misses - course->seen))
		advance(course, miss->block, false);
	else if (!course || !is_straggler(course, miss->block))
		course = begin(courses, course, miss->block);
	course->length = max(course->length - course->length / 8, miss->length);
	course->fault = miss->fault;
	course->trips = min(trips, 255U);
	course->seen = ++courses->misses;
	return is_steady(course) ? course : NULL;
}

static u32 lead_of(const struct fr_course *course)
{
	return max(span_of(course), LEAST_STEPS * mean_step(course));
}

bool fr_course_is_due(const struct fr_course *course)
{
	const u32 span = span_of(course), ahead = frontier_of(course) - span;

	return is_steady(course) && ahead < min(span, MOST_BLOCKS) / 2 &&
	       ahead / mean_step(course) < FR_GUESS_EXTENTS / 2;
}

/* Adds @count blocks that begin @distance from the start, as far as they are in the file. */
static void add(struct fr_guess *guess, struct fr_extent *extents, const struct fr_course *course,
		s64 distance, s64 shift, u32 count, u32 size)
{
	const s64 first = course->first + (course->last < course->first ? -distance : distance) + shift;
	const s64 from = max(first, 0LL), end = min(first + count, (s64)size);

	if (from >= end)
		return;
	extents[guess->nr_extents++] = (struct fr_extent){ (u32)from, (u32)(end - from) };
	guess->blocks += (u32)(end - from);
}

static void read_through(struct fr_course *course, struct fr_guess *guess,
			 struct fr_extent *extents, u32 size)
{
	const u32 from = frontier_of(course);

	course->reach = span_of(course) + min(lead_of(course), MOST_BLOCKS);
	if (course->last > course->first) {
		add(guess, extents, course, from, 0, course->reach - from, size);
		guess->pace = 2 * mean_step(course);
		return;
	}
	course->reach = from + (course->reach - from + PIECE - 1) / PIECE * PIECE;
	for (u32 at = from + PIECE; at <= course->reach; at += PIECE)
		add(guess, extents, course, at, 0, PIECE, size);
	/* The kernel reads nothing ahead of it. */
	guess->grain = course->length;
}

static void read_steps(struct fr_course *course, struct fr_guess *guess, struct fr_extent *extents,
		       u32 size)
{
	const u32 span = span_of(course), from = frontier_of(course);
	const u32 margin = span % course->steps || course->steps < LEAST_STEPS;
	const s64 shift = course->fault ? course->length / 2 : margin;
	const u32 steps = clamp(course->steps, LEAST_STEPS, FR_GUESS_EXTENTS);

	guess->pace = mean_step(course);
	for (u32 i = 1; i <= steps && guess->blocks < MOST_BLOCKS; i++) {
		const u64 at = div64_u64((u64)(course->steps + i) * span, course->steps);

		if (at > S32_MAX)
			break;
		if (at <= from)
			continue;
		add(guess, extents, course, (s64)at, -shift, course->length + 2 * margin, size);
		course->reach = (u32)at;
	}
}

struct fr_guess fr_course_guess(struct fr_course *course, const struct fr_lane *lane, u32 size,
				struct fr_extent *extents)
{
	const u32 step = mean_step(course), gap = step - min(course->length, step);
	/* A first guess finds out the latency. */
	const bool cheap = !lane->latency ||
			   fr_lane_hope(lane, (struct fr_load){ 0, gap }) < course->trips * lane->latency;
	/* More trips than misses show that a step reads more than we know of. */
	const bool exact = course->even && course->trips == 1 && gap > course->length / 2;
	struct fr_guess guess = { FR_GUESS_FILE, .extents = extents, .logit = LOGIT };

	if (exact)
		read_steps(course, &guess, extents, size);
	else if (cheap && step < MOST_BLOCKS / 2)
		read_through(course, &guess, extents, size);
	else
		course->reach = span_of(course) + min(lead_of(course), (u32)S32_MAX);
	return guess;
}
