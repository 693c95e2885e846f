// SPDX-License-Identifier: GPL-2.0
#include "cmd/cmd.h"
#include "kernel/recorder.h"
#include "uapi/trace.h"
#include "util/output.h"

static char *output, *pid, *cgroup;
static gboolean optional;

static struct fr_recorder *start(struct fr_target *target, GError **error)
{
	if (!fr_output_check(output, FR_TRACE_MAGIC, nullptr, error) ||
	    (pid && !fr_target_of_pid(target, pid, error)) ||
	    (cgroup && !fr_target_of_cgroup(target, cgroup, error)))
		return nullptr;
	return fr_recorder_new(output, pid || cgroup ? target : nullptr, error);
}

static int record(char **command)
{
	g_autoptr(GError) refusal = nullptr;
	g_autoptr(GError) error = nullptr;
	struct fr_recorder *recorder;
	struct fr_target target;
	struct fr_child child;
	bool written = true;

	if (!fr_child_init(&child, &error))
		fr_die("%s", error->message);
	recorder = start(&target, &refusal);
	if (!recorder && !optional)
		fr_die("%s", refusal->message);
	if (!recorder)
		fr_warn("not recording: %s", refusal->message);

	if (!*command)
		written = !recorder || fr_recorder_watch(recorder, &child, &target);
	else if (!fr_child_start(&child, command, &error))
		fr_warn("%s", error->message);
	else if (recorder)
		written = fr_recorder_follow(recorder, &child);
	else
		fr_child_finish(&child);
	g_clear_pointer(&recorder, fr_recorder_free);
	return child.status ?: !written && !optional;
}

int fr_cmd_record(int argc, char **argv)
{
	static const GOptionEntry options[] = {
		{ "output", 'o', 0, G_OPTION_ARG_FILENAME, &output, "Write the trace here", "TRACE" },
		{ "optional", 0, 0, G_OPTION_ARG_NONE, &optional,
		  "If recording fails, only warn, and run the command all the same" },
		{ "pid", 'p', 0, G_OPTION_ARG_FILENAME, &pid,
		  "Record this running process and its descendants instead", "PID" },
		{ "cgroup", 0, 0, G_OPTION_ARG_FILENAME, &cgroup,
		  "Record all that runs in this cgroup or below it instead", "PATH" },
		{}
	};
	static const struct fr_syntax syntax = {
		"-o TRACE -- COMMAND...",
		"Run a command, and record which files it and its descendants read.\n"
		"The cache may be cold or warm.  Exits with the command's status.\n"
		"With --pid or --cgroup, a COMMAND such as 'sleep 60' only says for how long;\n"
		"with none, that is until Ctrl-C or the end of what is recorded.",
		options, 0, UINT_MAX, true,
	};
	char **command = fr_parse(&syntax, argc, argv);

	if (!*command && !pid && !cgroup)
		fr_usage_error("expected %s", syntax.operands);
	if (!output)
		fr_usage_error("expected -o TRACE");
	if (pid && cgroup)
		fr_usage_error("expected --pid or --cgroup, and not both");
	return record(command);
}
