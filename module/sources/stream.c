// SPDX-License-Identifier: GPL-2.0
/*
 * AMBA: deeper readahead for sequential readers.
 *
 * A stream is a place in a file, not an open file: threads that share a
 * descriptor have one each, and a reader that reopens its file keeps its own.
 * It holds no references, so nobody has to tell us of a close or an unmount.
 *
 * Any run gets a slot, which the next may take.  One that is admitted to
 * deepening keeps its slot, and its part of the budget, until it comes to the
 * end of the file or falls idle.
 */
#include <linux/backing-dev.h>
#include <linux/hash.h>
#include <linux/memcontrol.h>
#include <linux/pagemap.h>
#include <linux/seq_file.h>

#include "base/bounds.h"
#include "base/memory.h"
#include "base/params.h"
#include "base/quota.h"
#include "base/stats.h"
#include "core/budget.h"
#include "core/depth.h"
#include "fetch/folios.h"
#include "fetch/rivals.h"
#include "fs/policy.h"
#include "sources/source.h"

/* Windows that end on such a boundary let the next be made of the largest folios. */
#define ALIGN_PAGES	(SZ_2M >> PAGE_SHIFT)
/* A cgroup's streams, with two windows each, may fill a quarter of its room. */
#define ROOM_SHARE	8
#define REMOTE_WINDOW	SZ_4M

/**
 * struct stream - a slot of the table
 * @key: stands for the file and @account; 0 if the slot is free
 * @at: the last marker reached
 * @next: the start of the newest window, where the next marker is
 * @end: of the newest window
 * @depth: the policy's state
 * @gain: time saved and not yet counted; a pause of the reader makes it negative
 * @program: stands for who began it, and whether at the file's head
 * @reading: pages charged for the window that the reader is in
 * @coming: pages charged for the newest window
 * @account: to which they are charged
 * @admitted: whether it may be deepened
 */
struct stream {
	unsigned long key;
	pgoff_t at;
	pgoff_t next;
	pgoff_t end;
	struct fr_depth depth;
	s64 gain;
	u32 program;
	u32 reading;
	u32 coming;
	struct fr_account account;
	bool admitted;
};

static struct bucket {
	raw_spinlock_t lock;	/* taken before habits_lock */
	struct stream streams[FR_STREAM_WAYS];
} ____cacheline_aligned_in_smp buckets[FR_STREAM_BUCKETS];

/* Programs that collide share a habit, which costs some speed or a wasted window. */
static struct fr_habit habits[FR_STREAM_PROGRAMS];
static DEFINE_RAW_SPINLOCK(habits_lock);

/* Admitted streams, by the account of their memory cgroup. */
static atomic_t crowds[FR_ACCOUNTS];

static void expire(struct work_struct *work);
static DECLARE_DELAYED_WORK(expiry, expire);

static u64 bytes(unsigned long pages)
{
	return (u64)pages << PAGE_SHIFT;
}

static pgoff_t file_end(const struct fr_marker *marker)
{
	return DIV_ROUND_UP_ULL(i_size_read(marker->mapping->host), PAGE_SIZE);
}

/* Whether the kernel's own next window will be the last. */
static bool is_near_end(const struct fr_marker *marker)
{
	return marker->index + 2 * marker->stock >= file_end(marker);
}

static void tell_habit(const struct stream *stream,
		       void (*tell)(struct fr_habit *habit, const struct fr_depth *depth))
{
	raw_spin_lock(&habits_lock);
	tell(&habits[stream->program], &stream->depth);
	raw_spin_unlock(&habits_lock);
}

static struct bucket *bucket_of(unsigned long key)
{
	return &buckets[hash_long(key, ilog2(FR_STREAM_BUCKETS))];
}

/* An admitted stream keeps its slot, so no user may have them all. */
static bool has_fair_room(const struct stream *stream)
{
	const struct bucket *bucket = bucket_of(stream->key);
	unsigned int all = 0, own = 0;

	lockdep_assert_held(&bucket->lock);
	for (int i = 0; i < FR_STREAM_WAYS; i++) {
		const struct stream *other = &bucket->streams[i];

		all += other->admitted;
		own += other->admitted && other->account.user == stream->account.user;
	}
	return fr_fair_room(FR_STREAM_WAYS, all, own);
}

static bool admit(struct stream *stream)
{
	if (!fr_depth_is_ripe(&stream->depth) || !has_fair_room(stream))
		return false;
	raw_spin_lock(&habits_lock);
	stream->admitted = fr_habit_allows(&habits[stream->program], &stream->depth);
	raw_spin_unlock(&habits_lock);
	if (!stream->admitted)
		return false;
	fr_count(streams);
	atomic_inc(&crowds[stream->account.group]);
	schedule_delayed_work(&expiry, FR_STREAM_IDLE);
	return true;
}

/* The reader has left one window for the next. */
static void consume(struct stream *stream)
{
	fr_tally_add(&fr_stream_source.tally, FR_STAGE_USED, 0, stream->reading);
	fr_budget_return(stream->account, stream->reading);
	stream->reading = stream->coming;
	stream->coming = 0;
}

static void retire(struct stream *stream)
{
	fr_tally_add(&fr_stream_source.tally, FR_STAGE_WASTED, 0, stream->reading + stream->coming);
	fr_budget_return(stream->account, stream->reading + stream->coming);
	atomic_dec(&crowds[stream->account.group]);
	*stream = (struct stream){};
}

static void finish(struct stream *stream)
{
	tell_habit(stream, fr_habit_finished);
	consume(stream);
	consume(stream);
	retire(stream);
}

/* Retires the streams last seen before @time, and returns whether any are left. */
static bool retire_before(u64 time)
{
	bool left = false;

	for (struct bucket *bucket = buckets; bucket < buckets + FR_STREAM_BUCKETS; bucket++) {
		raw_spin_lock(&bucket->lock);
		for (int i = 0; i < FR_STREAM_WAYS; i++) {
			struct stream *stream = &bucket->streams[i];

			if (stream->admitted && stream->depth.seen < time)
				retire(stream);
			left |= stream->admitted;
		}
		raw_spin_unlock(&bucket->lock);
	}
	return left;
}

static void expire(struct work_struct *work)
{
	if (retire_before(ktime_get_ns() - jiffies_to_nsecs(FR_STREAM_IDLE)))
		schedule_delayed_work(&expiry, FR_STREAM_IDLE / 2);
}

/* A reader that found no marker misses at the end, and comes back a little beyond it. */
static struct stream *find(struct bucket *bucket, unsigned long key, const struct fr_marker *marker)
{
	struct stream *found = NULL;

	lockdep_assert_held(&bucket->lock);
	for (int i = 0; i < FR_STREAM_WAYS; i++) {
		struct stream *stream = &bucket->streams[i];

		if (stream->key == key && marker->index > stream->at &&
		    marker->index <= stream->end + marker->stock &&
		    (!found || stream->depth.seen > found->depth.seen))
			found = stream;
	}
	return found;
}

static struct stream *oldest_unadmitted(struct bucket *bucket)
{
	struct stream *oldest = NULL;

	lockdep_assert_held(&bucket->lock);
	for (int i = 0; i < FR_STREAM_WAYS; i++) {
		struct stream *stream = &bucket->streams[i];

		if (!stream->admitted && (!oldest || stream->depth.seen < oldest->depth.seen))
			oldest = stream;
	}
	return oldest;
}

/* Notes where the kernel's own window will lie, at the furthest. */
static void follow(struct stream *stream, const struct fr_marker *marker)
{
	stream->at = marker->index;
	stream->next = marker->index + 1;
	stream->end = marker->index + 2 * marker->stock;
}

static void begin(struct stream *stream, unsigned long key, struct fr_account account,
		  const struct fr_marker *marker)
{
	bool from_head = marker->index <= marker->stock;
	const char *name = current->group_leader->comm;
	u64 now = ktime_get_ns();

	*stream = (struct stream){
		.key = key,
		.depth = { .born = now, .seen = now, .from_head = from_head },
		.program = (xxh32(name, strnlen(name, TASK_COMM_LEN), account.user) * 2 +
			    from_head) % FR_STREAM_PROGRAMS,
		.account = account,
	};
	follow(stream, marker);
}

/*
 * The first page that is not cached, or 0 if none is near.  Asking the cache
 * finds the holes that reclaim, a failed allocation or a congested FUSE
 * connection left in the last window.
 */
static pgoff_t first_gap(const struct stream *stream, const struct fr_marker *marker)
{
	unsigned long scan = max(stream->end, marker->index) - marker->index + 2 * marker->stock;
	pgoff_t gap;

	rcu_read_lock();
	gap = page_cache_next_miss(marker->mapping, marker->index + 1, scan);
	rcu_read_unlock();
	return gap - marker->index < scan ? gap : 0;
}

/* The budget knows nothing of stock windows, which a crowd can fill a cgroup with. */
static unsigned long largest_window(const struct stream *stream, const struct fr_marker *marker,
				    struct mem_cgroup *memcg)
{
	const u32 doublings = fr_rivals_allow(fr_fs_device(marker->mapping->host->i_sb));
	unsigned long room = min(fr_memory_of_cgroup(memcg).pages / ROOM_SHARE,
				 fr_budget_limit() / 4);

	return min3(room / atomic_read(&crowds[stream->account.group]),
		    READ_ONCE(fr_params.stream_max),
		    min_t(unsigned long, marker->stock << doublings, FR_STREAM_MAX_PAGES));
}

/* Charges what a window at @start has beyond stock, and returns the size that it can have. */
static unsigned long charge(struct stream *stream, const struct fr_marker *marker, pgoff_t start,
			    struct mem_cgroup *memcg)
{
	unsigned long pages = stream->depth.window >> PAGE_SHIFT;
	unsigned long align = min_t(unsigned long, rounddown_pow_of_two(pages / 2 + 1), ALIGN_PAGES);
	pgoff_t end = min(round_down(start + pages, align), file_end(marker));

	if (end > start + marker->stock)
		stream->coming = fr_budget_take(stream->account, memcg, end - start - marker->stock);
	fr_tally_add(&fr_stream_source.tally, FR_STAGE_FETCHED, 0, stream->coming);
	return marker->stock + stream->coming;
}

/* A network client runs out of CPU first, and large folios save much of it. */
static u64 cheapest_window(struct address_space *mapping)
{
	u64 request = bytes(inode_to_bdi(mapping->host)->io_pages);

	if (fr_fs_allows(mapping->host->i_sb, FR_FS_REMOTE) && mapping_large_folio_support(mapping))
		return max_t(u64, request, REMOTE_WINDOW);
	return request;
}

static struct fr_step step_to(const struct stream *stream, const struct fr_marker *marker)
{
	return (struct fr_step){
		.now = ktime_get_ns(),
		.bytes = bytes(marker->index - stream->at),
		.stock = bytes(marker->stock),
		.request = cheapest_window(marker->mapping),
		.waited = marker->waited,
	};
}

static void count_gain(struct stream *stream, const struct fr_step *step)
{
	if (stream->reading)
		stream->gain += fr_depth_gain(&stream->depth, step);
	if (stream->gain > 0) {
		atomic64_add(stream->gain, &fr_stream_source.tally.saved);
		stream->gain = 0;
	}
}

static struct fr_window deepen(struct stream *stream, const struct fr_marker *marker,
			       struct fr_step *step, pgoff_t start, struct mem_cgroup *memcg)
{
	struct fr_window window = { start };

	step->left = bytes(file_end(marker) - start);
	step->lost = stream->coming && start < stream->end;
	count_gain(stream, step);
	consume(stream);
	tell_habit(stream, fr_habit_moved);
	if (fr_depth_adjust(&stream->depth, step, bytes(largest_window(stream, marker, memcg))))
		fr_count(stream_backoffs);
	window.pages = charge(stream, marker, start, memcg);

	follow(stream, marker);
	/* After a deep window even a stock one needs steering: the kernel looks less far. */
	if (!stream->reading && !stream->coming)
		return (struct fr_window){};
	stream->next = start;
	stream->end = start + window.pages;
	return window;
}

static struct fr_window advance(struct stream *stream, const struct fr_marker *marker,
				struct mem_cgroup *memcg)
{
	struct fr_step step = step_to(stream, marker);
	pgoff_t start = stream->admitted ? first_gap(stream, marker) : 0;

	/* A marker that someone else left inside the window must not add a third. */
	if (marker->index < stream->next && (!start || start >= stream->end))
		return (struct fr_window){};

	fr_depth_measure(&stream->depth, &step);
	if (!stream->admitted && !is_near_end(marker) && admit(stream))
		start = first_gap(stream, marker);

	if (stream->admitted && (start >= file_end(marker) || is_near_end(marker))) {
		finish(stream);
		return (struct fr_window){};
	}
	if (start)
		return deepen(stream, marker, &step, start, memcg);
	follow(stream, marker);
	return (struct fr_window){};
}

static struct fr_window reached(const struct fr_marker *marker)
{
	struct mem_cgroup *memcg = get_mem_cgroup_from_mm(current->mm);
	struct fr_account account = fr_account_of_current(memcg);
	unsigned long key = fr_mix(fr_inode_key(marker->mapping->host),
				   account.user * FR_ACCOUNTS + account.group) | 1;
	struct bucket *bucket = bucket_of(key);
	struct fr_window window = {};
	struct stream *stream;

	raw_spin_lock(&bucket->lock);
	stream = find(bucket, key, marker);
	if (stream) {
		window = advance(stream, marker, memcg);
	} else if (!is_near_end(marker)) {
		stream = oldest_unadmitted(bucket);
		if (stream)
			begin(stream, key, account, marker);
	}
	raw_spin_unlock(&bucket->lock);
	mem_cgroup_put(memcg);
	return window;
}

static void init(void)
{
	for (int i = 0; i < FR_STREAM_BUCKETS; i++)
		raw_spin_lock_init(&buckets[i].lock);
}

static void show(struct seq_file *out)
{
	unsigned long sum = 0;

	for (int i = 0; i < FR_ACCOUNTS; i++)
		sum += atomic_read(&crowds[i]);
	seq_printf(out, "streams_active %lu\n", sum);
}

/* The probe is gone, so only the work itself could queue the work again. */
static void stop(void)
{
	cancel_delayed_work_sync(&expiry);
	retire_before(U64_MAX);
}

struct fr_source fr_stream_source = {
	.name = "streams", .reached = reached, .show = show, .init = init, .exit = stop
};
