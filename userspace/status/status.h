/* SPDX-License-Identifier: GPL-2.0 */
/* The module's state at one moment, what it amounts to, and three ways to print it. */
#ifndef FR_STATUS_H
#define FR_STATUS_H

#include "kernel/loaded.h"

#define FR_OF_SOURCE	"source"
#define FR_OF_MODEL	"model"

/* The strings are interned. */
struct fr_counter {
	const char *name;	/* as the module has it */
	const char *kind;	/* of its owner: one of the two above, or NULL for the whole */
	const char *owner;
	const char *what;	/* the rest of the name */
	s64 value;
};

/* A line of debugfs's "lanes".  Times are nanoseconds. */
struct fr_device {
	char name[24];
	u64 cgroup;
	u64 latency;
	u64 request;
	u64 block;
};

struct fr_status {
	bool enabled;
	bool armed;		/* kprobes, for the whole kernel */
	char engine[16];
	char only[FR_LABEL_MAX + 1];
	u64 checksum;		/* these three are of the latest model */
	u64 model_files;	/* 0 if there is no model */
	u64 model_size;
	s64 seconds;		/* that the counters cover, or 0 for all since the load */
	GArray *models;		/* struct fr_in_use */
	GArray *counters;	/* struct fr_counter, in the module's order */
	GArray *devices;	/* struct fr_device */
};

[[nodiscard]]
bool fr_status_read(struct fr_status *status, GError **error);
/* The same, with the counters of the last minutes alone, and none of any model. */
[[nodiscard]]
bool fr_status_read_recent(struct fr_status *status, GError **error);
void fr_status_clear(struct fr_status *status);

/* Takes the counters from the lines of "stats" and "models", and the devices from those of "lanes". */
void fr_status_parse(struct fr_status *status, const char *text, const char *lanes);

/* 0 for a counter that this module lacks. */
s64 fr_status_get(const struct fr_status *status, const char *name);

/* With no @owner, of all of that @kind together. */
s64 fr_status_get_of(const struct fr_status *status, const char *kind, const char *owner,
		     const char *what);

/* The counter @what of all sources together. */
s64 fr_status_sum(const struct fr_status *status, const char *what);

/* Whether the counter is a level, which can fall, rather than a total. */
bool fr_counter_is_level(const char *name);

/* Whether it is a total of gains and losses, which can fall too. */
bool fr_counter_is_balance(const char *name);

/* Turns the totals of @status into what was added since @before. */
void fr_status_subtract(struct fr_status *status, const struct fr_status *before);

struct fr_verdict {
	const char *state;	/* one word, for scripts */
	const char *text;
};

struct fr_verdict fr_status_verdict(const struct fr_status *status);

/* @recent is NULL during a watch. */
void fr_status_print(const struct fr_status *status, const struct fr_status *recent);
void fr_status_print_json(const struct fr_status *status, const struct fr_status *recent);
char *fr_status_prometheus(const struct fr_status *status, const struct fr_status *recent);

#endif
