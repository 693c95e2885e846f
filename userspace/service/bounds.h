/* SPDX-License-Identifier: GPL-2.0 */
/* The service's limits.  Times are in microseconds, as GLib's are. */
#ifndef FR_SERVICE_BOUNDS_H
#define FR_SERVICE_BOUNDS_H

#include <glib.h>

/* A run ends when it is silent, when it only repeats itself, or at an age. */
constexpr gint64 FR_RUN_SILENCE = 3 * G_TIME_SPAN_SECOND;
constexpr gint64 FR_RUN_REPEATING = 15 * G_TIME_SPAN_SECOND;
constexpr gint64 FR_RUN_MAX_AGE = 5 * G_TIME_SPAN_MINUTE;
/* A run of fewer files has little stall to lose. */
constexpr int FR_RUN_MIN_FILES = 12;

/* Memory while recording: one run, its lookups and listings, all open runs, all listings. */
constexpr unsigned int FR_RUN_MAX_BYTES = 4U << 20;
constexpr unsigned int FR_RUN_LOOKUP_BYTES = 1U << 20;
constexpr unsigned int FR_RUN_LISTING_BYTES = 1U << 20;
constexpr unsigned int FR_OPEN_MAX_BYTES = 16U << 20;
constexpr unsigned int FR_LISTING_MAX_BYTES = 8U << 20;
constexpr int FR_MAX_OPEN_RUNS = 512;

/* And with rules for mounts: the text of the tables, their processes, and folders. */
constexpr unsigned int FR_VIEWS_MAX_TEXT = 2U << 20;
constexpr unsigned int FR_VIEWS_MAX_PROCESSES = 50000;
constexpr unsigned int FR_VIEWS_MAX_DIRS = 100000;

/* What is kept on disk.  The weight, about one for each file, bounds the trainer's memory. */
constexpr int FR_RUNS_PER_COMMAND = 3;
constexpr int FR_SHELF_MAX_RUNS = 1000;
constexpr int FR_SHELF_MAX_WEIGHT = 250000;
constexpr int FR_RECORDS_PER_WEIGHT = 8;
/* A command that teaches nothing new is written down again after this long. */
constexpr gint64 FR_REFRESH = G_TIME_SPAN_HOUR;

/* A run is news if the model leaves both this many trips, and this share of its wait. */
constexpr double FR_NEWS_TRIPS = 8;
constexpr double FR_NEWS_SHARE = 0.05;
/* A contest is judged on the latest commands. */
constexpr int FR_MAX_JUDGED = 64;

/* CPU time that recording may take ahead of its share: with nothing new, and at most. */
constexpr gint64 FR_MIN_ADVANCE = 50 * G_TIME_SPAN_MILLISECOND;
constexpr gint64 FR_MAX_ADVANCE = 4 * G_TIME_SPAN_SECOND;
/* What the probes cost the recorded process, which the service cannot measure. */
constexpr int FR_RECORD_NS = 1500;

/* Training waits for a lull in the news, but not for ever. */
constexpr gint64 FR_TRAIN_LULL = 30 * G_TIME_SPAN_SECOND;
constexpr gint64 FR_TRAIN_PATIENCE = 10 * G_TIME_SPAN_MINUTE;

constexpr gint64 FR_NEVER = G_MAXINT64;

#endif
