// SPDX-License-Identifier: GPL-2.0
/*
 * A record says nothing of its mount, and the process's table can be read only
 * afterwards.  By then the process may have changed its mounts, or be gone.
 * The module does say in which place, meaning root and namespace, each record was
 * made, so a living process in the same place can stand in for one that has gone.
 * Where a doubt remains, the name is left out.
 */
#include "service/views.h"

#include <fcntl.h>
#include <sys/stat.h>

#include "service/bounds.h"
#include "service/filter.h"
#include "service/mounts.h"

struct view {
	const struct fr_mounts *mounts;	/* as last seen, perhaps in an ancestor */
	const struct fr_mounts *before;	/* the time before that */
	u64 batch;			/* in which that was tried */
	u64 place;			/* of its last record, or 0 */
	bool gone;
};

struct fr_views {
	const GArray *rules;
	const char *proc;
	u64 batch;
	u64 place;		/* of the records at hand, or 0 if the module does not say */
	GHashTable *tables;	/* text -> struct fr_mounts */
	size_t table_bytes;
	GHashTable *of_pid;	/* -> struct view */
	GHashTable *witnesses;	/* place -> the process that has been there longest */
	GHashTable *dirs;	/* fr_dir_key() -> whether all that was read there is allowed */
};

struct question {
	const struct view *view;
	const struct view *witness;	/* or NULL */
	const struct fr_mounts *host;
	const struct fr_record *record;
};

static const struct fr_mounts *table_for(struct fr_views *views, const char *text)
{
	struct fr_mounts *mounts = g_hash_table_lookup(views->tables, text);

	if (!mounts) {
		mounts = fr_mounts_parse(text, views->rules);
		g_hash_table_insert(views->tables, g_strdup(text), mounts);
		views->table_bytes += strlen(text);
	}
	return mounts;
}

static struct view *view_of(struct fr_views *views, u32 pid)
{
	struct view *view = g_hash_table_lookup(views->of_pid, GUINT_TO_POINTER(pid));
	g_autofree char *text = nullptr;

	if (!view) {
		view = g_new0(struct view, 1);
		g_hash_table_insert(views->of_pid, GUINT_TO_POINTER(pid), view);
	}
	if (view->batch == views->batch)
		return view;
	text = fr_mounts_text(views->proc, pid);
	/* A child that was forked in this batch keeps its parent's doubts. */
	if (view->batch || !view->before)
		view->before = view->mounts;
	view->batch = views->batch;
	view->gone = !text;
	if (text)
		view->mounts = table_for(views, text);
	return view;
}

/* Notes that @pid is in the place at hand.  Returns a process that is still there, or NULL. */
static const struct view *visit(struct fr_views *views, u32 pid)
{
	const u32 earlier = fr_map_get(views->witnesses, views->place);
	const struct view *witness = earlier == U32_MAX ? nullptr : view_of(views, earlier);
	struct view *view = view_of(views, pid);

	view->place = views->place;
	if (witness && !witness->gone && witness->place == views->place)
		return view->gone ? witness : view;
	if (view->gone)
		return nullptr;
	if (views->place)
		fr_map_set(views->witnesses, views->place, pid);
	return view;
}

/* The child is looked at only if it names something. */
static void inherit(struct fr_views *views, const struct fr_record *fork)
{
	struct view *child;

	visit(views, (u32)fork->parent);
	child = g_memdup2(view_of(views, (u32)fork->parent), sizeof(*child));
	child->batch = 0;
	g_hash_table_insert(views->of_pid, GUINT_TO_POINTER(fork->pid), child);
}

/* Then the name gives nothing away that the host's own mounts do not hold. */
static bool is_on_host(const struct fr_record *record)
{
	struct statx status;

	return !statx(AT_FDCWD, record->name, AT_NO_AUTOMOUNT | AT_STATX_DONT_SYNC, STATX_SIZE,
		      &status) &&
	       (record->type != FR_RECORD_READ || status.stx_size == record->size);
}

static bool view_allows(const struct view *view, const struct question *question, const char *name)
{
	const struct fr_mounts *host = question->host, *now = view->mounts ?: host;

	if (!fr_mounts_allow(now, host, name))
		return false;
	if (!view->before || view->before == now || fr_mounts_allow(view->before, host, name))
		return true;
	/* The record may be older than the change, unless it names a file of the new root. */
	return !fr_mounts_same_root(view->before, now) && fr_mounts_same_root(view->before, host) &&
	       !is_on_host(question->record);
}

static bool allows(const void *data, const char *name)
{
	const struct question *question = data;
	const struct view *view = question->view, *witness = question->witness;

	if (!view_allows(view, question, name))
		return false;
	if (!view->gone)
		return true;
	if (witness && !view_allows(witness, question, name))
		return false;
	if (witness && !fr_mounts_same_root(witness->mounts, question->host))
		return true;
	/* It may have had mounts that nobody saw. */
	return fr_mounts_allow(question->host, question->host, name) && is_on_host(question->record);
}

/* A listing names no process, but it follows the read that caused it. */
static void note_dir(struct fr_views *views, const struct fr_record *read, bool allowed)
{
	const u64 dir = fr_dir_key(read->name);

	if (fr_map_has(views->dirs, dir))
		fr_map_set(views->dirs, dir, fr_map_get(views->dirs, dir) && allowed);
	else if (g_hash_table_size(views->dirs) < FR_VIEWS_MAX_DIRS)
		fr_map_set(views->dirs, dir, allowed);
}

bool fr_views_allow(struct fr_views *views, const struct fr_record *record)
{
	struct question question = { .record = record };
	bool allowed;

	if (record->type == FR_RECORD_LOST && !record->lost) {
		views->place = record->file;
		return false;
	}
	if (!views->rules->len)
		return true;
	if (record->type == FR_RECORD_FORK)
		inherit(views, record);
	if (!fr_record_has_name(record))
		return true;
	if (record->type == FR_RECORD_ENTRY)
		return fr_map_get(views->dirs, fr_dir_key(record->name)) == true;

	question.host = view_of(views, 1)->mounts;
	question.witness = visit(views, record->pid);
	question.view = view_of(views, record->pid);
	allowed = question.host && fr_each_spelling(record->name, allows, &question);
	if (record->type == FR_RECORD_READ)
		note_dir(views, record, allowed);
	return allowed;
}

void fr_views_expire(struct fr_views *views)
{
	views->batch++;
	if (views->table_bytes < FR_VIEWS_MAX_TEXT &&
	    g_hash_table_size(views->of_pid) + g_hash_table_size(views->witnesses) <
	    FR_VIEWS_MAX_PROCESSES)
		return;
	g_hash_table_remove_all(views->of_pid);
	g_hash_table_remove_all(views->witnesses);
	g_hash_table_remove_all(views->tables);
	views->table_bytes = 0;
}

struct fr_views *fr_views_new(const GArray *rules, const char *proc)
{
	struct fr_views *views = g_new(struct fr_views, 1);

	*views = (struct fr_views){
		rules, proc, 1,
		.tables = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
						(GDestroyNotify)fr_mounts_free),
		.of_pid = g_hash_table_new_full(nullptr, nullptr, nullptr, g_free),
		.witnesses = fr_map_new(),
		.dirs = fr_map_new(),
	};
	return views;
}

void fr_views_free(struct fr_views *views)
{
	g_hash_table_unref(views->of_pid);
	g_hash_table_unref(views->tables);
	g_hash_table_unref(views->witnesses);
	g_hash_table_unref(views->dirs);
	g_free(views);
}
