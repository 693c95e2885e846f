// SPDX-License-Identifier: GPL-2.0
/* Is it helping, and if not, why?  The first obstacle along the data's way is the answer. */
#include "status/status.h"

#define COUNT(name)		fr_status_get(status, #name)
#define SUM(name)		fr_status_sum(status, #name)
#define VERDICT(state, text)	((struct fr_verdict){ state, text })

/* A loss that is smaller is one wrong start, and no trend. */
static constexpr s64 NOTICED_NS = 20LL * 1000 * 1000;

/*
 * Wrong guesses run out of credit on any storage, so the price must be high too.
 * And where most cold files came in time, what was refused was not missed.
 */
static bool is_held_back(const struct fr_status *status)
{
	bool slow = false;

	fr_array_each(device, status->devices, const struct fr_device)
		slow |= device->request + 4 * device->block > device->latency / 4;
	return slow && COUNT(refused_price) + COUNT(refused_credit) > COUNT(files_fetched) &&
	       2 * COUNT(files_used) <= COUNT(first_touches);
}

static struct fr_verdict judge_fetches(const struct fr_status *status)
{
	const s64 used = SUM(bytes_used), late = SUM(bytes_late), wasted = SUM(bytes_wasted);

	if (COUNT(time_saved_ns) < -NOTICED_NS)
		return VERDICT("hurting",
			       "Hurting: unused guesses have cost more time than the others saved.");
	if (is_held_back(status))
		return VERDICT("held_back",
			       "Held back by slow storage: most guesses cost more than they might save.");
	if (wasted > used + late)
		return VERDICT("wasteful",
			       "Not helping: most of what was fetched went unused; train on this work.");
	if (late > used)
		return VERDICT("late",
			       "Helping in part: most fetches were still under way when needed.");
	if (used)
		return VERDICT("helping", "Helping: files were in memory before they were opened.");
	if (COUNT(time_saved_ns) > 0)
		return VERDICT("helping", "Helping: folders were in memory before they were needed.");
	return VERDICT("fetching", "Fetching: none of the files has been opened yet.");
}

/* A source that reads only folders has nothing to show but time. */
static bool has_fetched(const struct fr_status *status)
{
	return COUNT(files_fetched) || COUNT(files_used) || COUNT(files_late) || COUNT(files_wasted) ||
	       SUM(bytes_fetched) || SUM(bytes_used) || COUNT(time_saved_ns) > 0 ||
	       COUNT(time_saved_ns) < -NOTICED_NS;
}

static const char *main_refusal(const struct fr_status *status)
{
	const char *name = "";
	s64 most = 0;

	/* Lookups of missing names are refused as missing, and are meant to be. */
	fr_array_each(counter, status->counters, const struct fr_counter) {
		s64 count = counter->value;

		if (!strcmp(counter->name, "refused_missing"))
			count -= MIN(count, COUNT(lookups));
		if (g_str_has_prefix(counter->name, "refused_") && count > most) {
			name = counter->name;
			most = count;
		}
	}
	return name;
}

static struct fr_verdict judge_silence(const struct fr_status *status)
{
	const char *refusal = main_refusal(status);

	if (!COUNT(budget_limit) || !strcmp(refusal, "refused_budget"))
		return VERDICT("no_budget",
			       "Idle: no budget; free some memory, or raise the 'budget' parameter.");
	if (!COUNT(first_touches))
		return VERDICT("warm",
			       "Idle: each file opened was cached already, or on an unsupported file system.");
	if (!COUNT(predictions) || !strcmp(refusal, "refused_missing"))
		return VERDICT("unfit",
			       "Idle: the model does not fit the files being opened; train on this work.");
	if (!strcmp(refusal, "refused_cached"))
		return VERDICT("warm", "Idle: the predicted files were cached already.");
	if (!strcmp(refusal, "refused_filesystem"))
		return VERDICT("unsupported",
			       "Idle: the predicted files are on an unsupported file system.");
	return VERDICT("refused", "Idle: the predicted files were refused; the counters say why.");
}

struct fr_verdict fr_status_verdict(const struct fr_status *status)
{
	if (!status->enabled)
		return VERDICT("off", "Switched off; run 'echo 1 > /sys/kernel/foreread/enabled'.");
	if (!status->armed)
		return VERDICT("disarmed",
			       "Kprobes are disarmed; run 'echo 1 > /sys/kernel/debug/kprobes/enabled'.");
	if (has_fetched(status) || is_held_back(status))
		return judge_fetches(status);
	if (!status->model_files)
		return VERDICT("no_model",
			       "No model, and no file guessed without one; run 'foreread learn' or 'load'.");
	return judge_silence(status);
}
