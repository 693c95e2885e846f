// SPDX-License-Identifier: GPL-2.0
/*
 * grep -r, tar and cp -r open files in an order that the directories give away.
 * A sweep first looks for an order that leads along the process's trail, and
 * only then fetches the files that come next.  So it needs no training, and a
 * process that stops following an order stops the fetching.
 */
#include "base/params.h"
#include "fetch/fetch.h"
#include "fetch/folios.h"
#include "fetch/queue.h"
#include "fetch/walk.h"
#include "sources/seats.h"
#include "sources/source.h"
#include "sources/tree.h"

/*
 * Entries that a trail may pass over, at first and once it has been in order.
 * Empty and cached files leave no trace, nor do folders of unwanted ones.
 */
#define FIRST_SLACK	3U
#define SLACK		24U
/* Most files are smaller, and a program that reads only heads should not pay for more. */
#define HEAD_BLOCKS	32
#define LOGIT		(2 << FR_LOGIT_BITS)
/* Where wanted files are rarer than this, a sweep ends early. */
#define DIRS_PER_FILE	4
/* A process that has been silent for this long gives way to another. */
#define IDLE_MS		2000

/**
 * struct reader - a process that is being watched
 * @seat: in the table
 * @trail: what it touched
 * @stride: of the sweep that is not yet settled, if it has any reach
 * @busy: a job owns the members below
 * @in_order: what that job found
 * @only_opens: and this, which survey() may read at any time
 * @order: in which the process was last found to read
 * @frontier: the last file that was fetched for it
 */
struct reader {
	struct fr_seat seat;
	struct fr_trail trail;
	struct fr_stride stride;
	bool busy;
	bool in_order;
	bool only_opens;
	enum fr_order order;
	char frontier[FR_TRAIL_NAME];
};

/**
 * struct sweep - a job
 * @job: see fetch/job.h
 * @tree: the walk under way
 * @reader: for whom
 * @trail: as it was when the job was made
 * @stride: how far to go
 * @met: how many names of @trail the walk has met
 * @left: how many more entries it may pass over, or files it is to fetch
 */
struct sweep {
	struct fr_job job;
	struct fr_tree tree;
	struct reader *reader;
	struct fr_trail trail;
	struct fr_stride stride;
	u32 met;
	u32 left;
};

/* A file that we fetched is a hit when it is opened, even if nobody wants its data. */
static bool reads_its_files(struct fr_job *job, const struct fr_trail *trail)
{
	bool used = false;

	for (u32 i = 0; i < FR_TRAIL && !used; i++) {
		struct path path;

		if (fr_walk(job, fr_trail_name(trail, i), &path))
			continue;
		used = fr_folio_was_used(d_real_inode(path.dentry)->i_mapping, 0);
		fr_walk_end(job, &path);
	}
	return used;
}

/* Enters only directories that the process has been in, so it reads nothing new. */
static enum fr_tree_step retrace(struct fr_tree *tree, struct fr_name path, bool is_dir)
{
	struct sweep *sweep = container_of(tree, struct sweep, tree);
	const struct fr_name next = fr_trail_name(&sweep->trail, sweep->met);

	if (is_dir && fr_path_is_below(next, path))
		return FR_TREE_ENTER;
	if (fr_name_equal(next, path))
		return ++sweep->met == FR_TRAIL ? FR_TREE_STOP : FR_TREE_NEXT;
	if (!is_dir && !fr_trail_wants(&sweep->trail, path))
		return FR_TREE_NEXT;
	return --sweep->left ? FR_TREE_NEXT : FR_TREE_STOP;
}

/* The order that passes over the fewest entries, @first if in doubt, or FR_ORDERS for none. */
static enum fr_order find_order(struct sweep *sweep, enum fr_order first)
{
	enum fr_order best = FR_ORDERS;
	u32 fewest = 1 + (sweep->trail.reach ? SLACK : FIRST_SLACK);

	sweep->tree.visit = retrace;
	for (u32 i = 0; i < FR_ORDERS && fewest; i++) {
		sweep->tree.order = (first + i) % FR_ORDERS;
		sweep->met = 1;
		sweep->left = fewest;
		if (!fr_tree_walk(&sweep->tree, fr_trail_name(&sweep->trail, 0)))
			break;
		if (sweep->met < FR_TRAIL)
			continue;
		best = sweep->tree.order;
		fewest -= sweep->left;
		/* With no miss since the last sweep, its order is good enough. */
		if (sweep->stride.issued)
			break;
	}
	return best;
}

static enum fr_tree_step fetch_next(struct fr_tree *tree, struct fr_name path, bool is_dir)
{
	static const struct fr_extent head = { 0, HEAD_BLOCKS };
	struct sweep *sweep = container_of(tree, struct sweep, tree);

	if (is_dir)
		return sweep->trail.roams ? FR_TREE_ENTER : FR_TREE_NEXT;
	if (!fr_trail_wants(&sweep->trail, path))
		return FR_TREE_NEXT;
	if (!fr_fetch_spawn(&(struct fr_guess){ FR_GUESS_FILE, path, &head, 1, HEAD_BLOCKS,
						sweep->stride.reach, LOGIT, true }, tree->job))
		return FR_TREE_STOP;
	strscpy(sweep->reader->frontier, tree->path, sizeof(sweep->reader->frontier));
	return --sweep->left ? FR_TREE_NEXT : FR_TREE_STOP;
}

static int run(struct fr_job *job)
{
	struct sweep *sweep = container_of(job, struct sweep, job);
	struct reader *reader = sweep->reader;
	enum fr_order order;
	struct path dir;
	int error;

	WRITE_ONCE(reader->only_opens, !reads_its_files(job, &sweep->trail));
	if (reader->only_opens)
		return 0;
	error = fr_walk(job, fr_path_dir(job->name), &dir);
	if (error)
		return error;
	/* tar and rsync may have been told to stay off other mounts. */
	job->within = dir.mnt;
	fr_walk_end(job, &dir);
	sweep->tree.job = job;
	sweep->tree.most_dirs = DIRS_PER_FILE * sweep->stride.reach;
	sweep->tree.top = sweep->trail.top;
	order = find_order(sweep, reader->order);
	if (order == FR_ORDERS)
		return 0;
	fr_count(sweeps);
	if (order != reader->order || !sweep->stride.issued) {
		strscpy(reader->frontier, job->name.text, sizeof(reader->frontier));
		sweep->stride.issued = 0;
	}
	reader->in_order = true;
	reader->order = order;

	sweep->left = sweep->stride.reach - sweep->stride.issued;
	sweep->tree.order = order;
	sweep->tree.visit = fetch_next;
	sweep->tree.scout = sweep->trail.roams;
	fr_tree_walk(&sweep->tree, fr_name_of(reader->frontier));
	return 0;
}

static void release(struct fr_job *job)
{
	/* Hands the results over to is_busy(). */
	smp_store_release(&container_of(job, struct sweep, job)->reader->busy, false);
}

static const struct fr_job_ops sweep_ops = { .run = run, .release = release };

static bool is_busy(const struct reader *reader)
{
	/* Pairs with release(). */
	return smp_load_acquire(&reader->busy);
}

static void submit(struct reader *reader, struct fr_name path, struct fr_actor *actor)
{
	struct sweep *sweep = fr_job_new(&sweep_ops, sizeof(*sweep), path);

	reader->in_order = false;
	if (!sweep)
		return;
	sweep->reader = reader;
	sweep->trail = reader->trail;
	sweep->stride = reader->stride;
	reader->busy = true;
	fr_queue_submit(&sweep->job, actor, &fr_sweep_source.tally);
}

static bool is_swept_for(const struct fr_seat *seat, u32 silence)
{
	const struct reader *reader = container_of(seat, struct reader, seat);

	return is_busy(reader) || (reader->trail.reach && silence < IDLE_MS);
}

static struct reader readers[FR_SWEEPERS];
static const struct fr_seats seats = FR_SEATS(readers, FR_SWEEPERS_EACH, is_swept_for);

static struct reader *new_reader(struct fr_seat holder)
{
	struct reader *reader = fr_seat_take(&seats, holder);

	if (reader)
		memset_after(reader, 0, seat);
	return reader;
}

/* What follows a file in a program says nothing of what follows it in a tree. */
static void survey(struct fr_trigger *trigger)
{
	const struct reader *reader = fr_seat_find(&seats, fr_seat_of_process(trigger).id);

	if (reader && READ_ONCE(reader->only_opens))
		trigger->no_siblings = true;
	else if (reader && fr_trail_is_sure(&reader->trail, trigger->touch.now))
		trigger->served = true;
}

static void touched(struct fr_trigger *trigger)
{
	const struct fr_touch *touch = &trigger->touch;
	const struct fr_seat holder = fr_seat_of_process(trigger);
	struct reader *reader = fr_seat_find(&seats, holder.id);
	bool busy;

	if (!READ_ONCE(fr_params.siblings))
		return;
	if (!reader && !trigger->known)
		reader = new_reader(holder);
	if (!reader)
		return;
	reader->seat = holder;
	busy = is_busy(reader);
	if (!busy && reader->stride.reach)
		fr_trail_settle(&reader->trail, reader->stride, reader->in_order);
	fr_trail_add(&reader->trail, touch->path, trigger->known);
	if (busy)
		return;
	reader->stride = fr_trail_ask(&reader->trail, touch);
	if (reader->stride.reach)
		submit(reader, touch->path, trigger->actor);
}

struct fr_source fr_sweep_source = { .name = "sweeps", .survey = survey, .touched = touched };
