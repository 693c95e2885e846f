// SPDX-License-Identifier: GPL-2.0
#include "kernel/recorder.h"

#include "kernel/recording.h"
#include "trace/writer.h"

/* The module's buffer holds 200 MB/s at this pace. */
static constexpr int DRAIN_MS = 20;
/* The most that a killed recorder loses. */
static constexpr int FLUSH_US = 200000;
static constexpr int LISTING_WAITS = 1000;

struct fr_recorder {
	struct fr_recording *recording;
	struct fr_writer *writer;
	GError *error;
	gint64 flushed_at;
	u64 flushed_records;
};

static bool append(const void *records, size_t size, void *writer, GError **error)
{
	return fr_writer_append(writer, records, size, error);
}

/* After a failure the command runs on: it matters more than its trace. */
static void drain(struct fr_recorder *recorder, bool flush)
{
	if (recorder->error ||
	    !fr_recording_drain(recorder->recording, append, recorder->writer, &recorder->error))
		return;
	if (recorder->flushed_records != recorder->recording->records &&
	    (flush || g_get_monotonic_time() - recorder->flushed_at > FLUSH_US)) {
		fr_writer_flush(recorder->writer, &recorder->error);
		recorder->flushed_at = g_get_monotonic_time();
		recorder->flushed_records = recorder->recording->records;
	}
}

static bool finish(struct fr_recorder *recorder, const char *kept, bool interrupted)
{
	drain(recorder, false);
	for (u32 i = 0; i < LISTING_WAITS && recorder->recording->listing && !recorder->error; i++) {
		g_usleep(1000);
		drain(recorder, false);
	}

	if (interrupted)
		drain(recorder, true);
	else if (!recorder->error)
		fr_writer_finish(recorder->writer, &recorder->error);
	if (recorder->error || interrupted)
		fr_warn("%s; the trace in %s is cut short",
			recorder->error ? recorder->error->message : "interrupted", kept);
	if (recorder->recording->lost)
		fr_warn("%llu events were lost; record again when the machine is less busy",
			recorder->recording->lost);
	return !recorder->error;
}

bool fr_recorder_follow(struct fr_recorder *recorder, struct fr_child *child)
{
	const char *kept = fr_writer_keep(recorder->writer);

	do {
		drain(recorder, false);
	} while (!fr_child_wait(child, DRAIN_MS));
	return finish(recorder, kept, child->interrupted);
}

bool fr_recorder_watch(struct fr_recorder *recorder, struct fr_child *child,
		       const struct fr_target *target)
{
	const char *kept = fr_writer_keep(recorder->writer);

	do {
		drain(recorder, false);
		fr_child_wait(child, DRAIN_MS);
	} while (!child->interrupted && !recorder->error && !fr_target_has_ended(target));
	return finish(recorder, kept, false);
}

struct fr_recorder *fr_recorder_new(const char *path, const struct fr_target *target, GError **error)
{
	struct fr_recorder *recorder = g_new0(struct fr_recorder, 1);

	recorder->flushed_at = g_get_monotonic_time();
	recorder->recording = fr_recording_open(false, error);
	if (recorder->recording && (!target || fr_target_attach(target, error)))
		recorder->writer = fr_writer_new(path, FR_TRACE_RANGES, error);
	if (!recorder->writer)
		g_clear_pointer(&recorder, fr_recorder_free);
	return recorder;
}

void fr_recorder_free(struct fr_recorder *recorder)
{
	g_clear_pointer(&recorder->writer, fr_writer_free);
	g_clear_pointer(&recorder->recording, fr_recording_close);
	g_clear_error(&recorder->error);
	g_free(recorder);
}
