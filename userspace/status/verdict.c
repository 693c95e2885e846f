// SPDX-License-Identifier: GPL-2.0
/* Is it helping, and if not, why?  The first obstacle along the data's way is the answer. */
#include "status/status.h"

#define COUNT(name)		fr_status_get(status, #name)
#define VERDICT(state, text)	((struct fr_verdict){ state, text })

static struct fr_verdict judge_fetches(const struct fr_status *status)
{
	const u64 used = COUNT(bytes_used), late = COUNT(bytes_late), wasted = COUNT(bytes_wasted);

	if (wasted > used + late)
		return VERDICT("wasteful",
			       "Not helping: most of what was fetched went unused; train on this work.");
	if (late > used)
		return VERDICT("late",
			       "Helping in part: most fetches were still under way when needed.");
	if (used)
		return VERDICT("helping", "Helping: files were in memory before they were opened.");
	return VERDICT("fetching", "Fetching: none of the files has been opened yet.");
}

static const char *main_refusal(const struct fr_status *status)
{
	const char *name = "";
	u64 most = 0;

	/* Lookups of missing names are refused as missing, and are meant to be. */
	fr_array_each(counter, status->counters, const struct fr_counter) {
		u64 count = counter->value;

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
	if (!status->model_files)
		return VERDICT("no_model",
			       "No model, so only streams are helped; run 'foreread learn' or 'load'.");
	if (COUNT(files_fetched) || COUNT(files_used) || COUNT(files_late) || COUNT(files_wasted))
		return judge_fetches(status);
	return judge_silence(status);
}
