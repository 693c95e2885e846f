// SPDX-License-Identifier: GPL-2.0
#include "strace/import.h"

#include "strace/bounds.h"
#include "strace/follow.h"
#include "strace/log.h"

static bool on_event(const struct fr_event *event, void *data, GError **error)
{
	struct fr_follower *follower = data;
	struct fr_task *task = fr_tasks_find(&follower->tasks, event->pid);
	struct fr_call call;

	if (!event->syscall) {
		if (task)
			fr_tasks_remove(&follower->tasks, task);
		return true;
	}
	if (!fr_call_parse(event->syscall, event->text, &call))
		return true;

	follower->task = task ? task : fr_tasks_adopt(&follower->tasks, event->pid);
	follower->time = event->time;
	follower->line = event->line;
	fr_follow(follower, &call);
	if (follower->tasks.by_age.length > FR_STRACE_MAX_TASKS)
		return fr_fail(error, "line %llu: over %u threads have not exited; %s", event->line,
			       FR_STRACE_MAX_TASKS, "run strace with -f and without -qq");
	return fr_window_check(follower->window, error);
}

/* Names the first thing that the log lacks. */
static bool judge(const struct fr_follower *follower, const struct fr_log_facts *facts,
		  GError **error)
{
	if (!follower->opens && facts->table)
		return fr_fail(error, "this is only a summary; run strace without -c");
	if (!facts->calls)
		return fr_fail(error, "not an strace log; make one with 'strace -f -y -o LOG'");
	if (!follower->opens)
		return fr_fail(error, "no file is opened in this log; %s",
			       "run strace with -e trace=%file,%process");
	if (follower->numeric_line)
		return fr_fail(error, "line %llu: the flags have no names; %s",
			       follower->numeric_line, "run strace without -X raw");
	if (!facts->pids && (follower->forks || facts->children))
		return fr_fail(error, "the program forks, but its children are not in the log; %s",
			       "run strace with -f, not -ff");
	/* With -y, every open is placed, and at worst a failed lookup is lost. */
	if (follower->fd_paths)
		return true;
	if (follower->no_cwd_line)
		return fr_fail(error, "line %llu: a relative name in an unknown directory; %s",
			       follower->no_cwd_line,
			       follower->tasks.first_cwd ? "run strace with -y" :
			       "run strace with -y, or give --cwd");
	if (follower->no_fd_line)
		return fr_fail(error, "line %llu: a name relative to an unknown descriptor; %s",
			       follower->no_fd_line, "run strace with -y");
	return true;
}

bool fr_strace_import(FILE *log, const struct fr_import_options *options, fr_record_fn *fn,
		      void *data, struct fr_import_flaws *flaws, GError **error)
{
	struct fr_follower follower = {
		.root = options->root,
		.window = fr_window_new(options->root, fn, data),
	};
	struct fr_log_facts facts = {};
	bool good;

	fr_tasks_init(&follower.tasks, options->cwd);
	good = fr_log_read(log, on_event, &follower, &facts, error) &&
	       judge(&follower, &facts, error);
	if (good) {
		fr_window_flush(follower.window);
		good = fr_window_check(follower.window, error);
	}
	flaws->long_lines = facts.lines.too_long;
	flaws->orphans = follower.tasks.orphans;
	fr_tasks_clear(&follower.tasks);
	fr_window_free(follower.window);
	return good;
}
