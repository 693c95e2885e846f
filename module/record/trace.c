// SPDX-License-Identifier: GPL-2.0
#include <linux/cgroup.h>
#include <linux/fs_struct.h>
#include <linux/kfifo.h>
#include <linux/kref.h>
#include <linux/random.h>
#include <linux/siphash.h>
#include <linux/slab.h>
#include <linux/vmalloc.h>

#include "base/bounds.h"
#include "fetch/listing.h"
#include "fetch/queue.h"
#include "record/trace.h"

#define LISTED_BITS 12

/**
 * struct fr_recording - one reader's view
 * @link: in @recordings
 * @refs: the reader, and each listing that is under way
 * @everyone: all processes but the recorder count, and there is no @members
 * @members: a bit for each process id; a fork sets or clears the child's
 * @attached: it covers what ran already, and not what the recorder starts
 * @cgroup: whose processes count too, or NULL
 * @recorder: the process that started the recording
 * @view_key: hides the addresses that make up a view
 * @view: of the last record, if @everyone counts; see announce_view()
 * @start: in nanoseconds
 * @listed: hashes of directories listed lately
 * @wait: for records, and for listings to end
 * @read_lock: one reader at a time
 * @lock: one writer at a time; guards @view, @lost and @missed
 * @lost: records that did not fit and are not yet reported
 * @missed: how many opens the hook had missed when that was last added to @lost
 * @count_missed: how many it has missed by now
 * @fifo: the records, in @buffer
 * @buffer: see @fifo
 */
struct fr_recording {
	struct list_head link;
	struct kref refs;
	bool everyone;
	unsigned long *members;
	bool attached;
	struct cgroup *cgroup;
	pid_t recorder;
	siphash_key_t view_key;
	u64 view;
	u64 start;
	u32 listed[1 << LISTED_BITS];
	wait_queue_head_t wait;
	struct mutex read_lock;
	spinlock_t lock;
	u64 lost;
	unsigned long missed;
	unsigned long (*count_missed)(void);
	struct kfifo fifo;
	void *buffer;
};

/* Changed under the mutex, and read by probes under RCU. */
static LIST_HEAD(recordings);
static DEFINE_MUTEX(recordings_lock);
static unsigned int nr_recordings;

static bool wants_current(const struct fr_recording *recording)
{
	struct cgroup *cgroup = READ_ONCE(recording->cgroup);

	if (current->tgid == recording->recorder)
		return false;
	return recording->everyone || test_bit(current->tgid, recording->members) ||
	       (cgroup && task_under_cgroup_hierarchy(current, cgroup));
}

#define for_each_recording(recording) list_for_each_entry_rcu(recording, &recordings, link)

bool fr_trace_wants_current(void)
{
	const struct fr_recording *recording;
	bool wanted = false;

	rcu_read_lock();
	for_each_recording(recording)
		wanted |= wants_current(recording);
	rcu_read_unlock();
	return wanted;
}

static void report_losses(struct fr_recording *recording)
{
	const struct fr_record record = { .length = sizeof(record), .type = FR_RECORD_LOST,
					  .lost = recording->lost };

	lockdep_assert_held(&recording->lock);
	if (recording->lost && kfifo_avail(&recording->fifo) >= FR_RECORD_MAX + sizeof(record)) {
		kfifo_in(&recording->fifo, &record, sizeof(record));
		recording->lost = 0;
	}
}

/* The same for tasks with the same root and mounts, and never 0. */
static u64 view_of_current(const struct fr_recording *recording)
{
	const struct fs_struct *fs = current->fs;

	if (!fs || !current->nsproxy)
		return 1;
	return siphash_3u64((unsigned long)current->nsproxy->mnt_ns,
			    (unsigned long)READ_ONCE(fs->root.mnt),
			    (unsigned long)READ_ONCE(fs->root.dentry), &recording->view_key) | 1;
}

/*
 * A process may be gone before the reader can look at its mounts.  This tells
 * which other process has the same.  A reader that does not care sees a loss of nothing.
 */
static void announce_view(struct fr_recording *recording, const struct fr_record *next)
{
	struct fr_record record = { .length = sizeof(record), .type = FR_RECORD_LOST };

	lockdep_assert_held(&recording->lock);
	/* Only these come from the task that they are about, and need its mounts. */
	if (!recording->everyone || next->type == FR_RECORD_RANGE || next->type == FR_RECORD_ENTRY)
		return;
	record.file = view_of_current(recording);
	if (record.file != recording->view)
		kfifo_in(&recording->fifo, &record, sizeof(record));
	recording->view = record.file;
}

static void append(struct fr_recording *recording, struct fr_record *record, struct fr_name name)
{
	static const char padding[8];

	record->length = FR_RECORD_LENGTH(name.length ? name.length + 1 : 0);
	spin_lock(&recording->lock);
	report_losses(recording);
	if (recording->lost || kfifo_avail(&recording->fifo) < sizeof(*record) + record->length) {
		recording->lost++;
	} else {
		announce_view(recording, record);
		kfifo_in(&recording->fifo, record, sizeof(*record));
		if (name.length) {
			kfifo_in(&recording->fifo, name.text, name.length);
			kfifo_in(&recording->fifo, padding,
				 record->length - sizeof(*record) - name.length);
		}
	}
	spin_unlock(&recording->lock);
	if (wq_has_sleeper(&recording->wait))
		wake_up_interruptible(&recording->wait);
}

void fr_trace_emit(struct fr_record *record, struct fr_name name)
{
	struct fr_recording *recording;

	record->pid = current->tgid;
	rcu_read_lock();
	for_each_recording(recording) {
		if (!wants_current(recording))
			continue;
		record->time = name.length ? ktime_get_ns() - recording->start : 0;
		append(recording, record, name);
	}
	rcu_read_unlock();
}

void fr_trace_lose(void)
{
	struct fr_recording *recording;

	rcu_read_lock();
	for_each_recording(recording) {
		if (!wants_current(recording))
			continue;
		spin_lock(&recording->lock);
		recording->lost++;
		spin_unlock(&recording->lock);
	}
	rcu_read_unlock();
}

void fr_trace_fork(pid_t child)
{
	struct fr_record record = { .type = FR_RECORD_FORK, .pid = child, .parent = current->tgid };
	struct fr_recording *recording;

	rcu_read_lock();
	for_each_recording(recording) {
		const bool own = current->tgid == recording->recorder && !READ_ONCE(recording->attached);

		if (!recording->everyone)
			assign_bit(child, recording->members,
				   own || (current->tgid != recording->recorder &&
					   test_bit(current->tgid, recording->members)));
		if (own || wants_current(recording))
			append(recording, &record, fr_name_of(""));
	}
	rcu_read_unlock();
}

static void release(struct kref *refs)
{
	struct fr_recording *recording = container_of(refs, struct fr_recording, refs);

	if (recording->cgroup)
		cgroup_put(recording->cgroup);
	vfree(recording->buffer);
	vfree(recording->members);
	kvfree(recording);
}

struct listing_job {
	struct fr_job job;
	struct fr_recording *recording;
};

static bool emit_entry(struct fr_job *job, struct fr_name path, u32 files)
{
	struct fr_record record = { .type = FR_RECORD_ENTRY };

	append(container_of(job, struct listing_job, job)->recording, &record, path);
	return true;
}

static int list_siblings(struct fr_job *job)
{
	fr_listing_each(job, 0, emit_entry);
	return 0;
}

/* In a probe this is never the last reference: the reader's outlasts a grace period. */
static void listing_done(struct fr_job *job)
{
	kref_put(&container_of(job, struct listing_job, job)->recording->refs, release);
}

static const struct fr_job_ops listing_ops = { .run = list_siblings, .release = listing_done };

void fr_trace_list_siblings(struct fr_name name, u64 dir)
{
	struct fr_recording *recording;

	rcu_read_lock();
	for_each_recording(recording) {
		u32 *listed = &recording->listed[dir >> (64 - LISTED_BITS)];
		struct listing_job *listing;

		if (READ_ONCE(*listed) == (u32)dir || !wants_current(recording))
			continue;
		WRITE_ONCE(*listed, (u32)dir);
		listing = fr_job_new(&listing_ops, sizeof(*listing), name);
		if (listing) {
			kref_get(&recording->refs);
			listing->recording = recording;
		}
		fr_queue_submit(listing ? &listing->job : NULL, NULL, NULL);
	}
	rcu_read_unlock();
}

static bool has_records(struct fr_recording *recording)
{
	unsigned long missed;

	spin_lock(&recording->lock);
	/* Nobody knows whose opens those were. */
	missed = recording->count_missed();
	/* The kernel counts without a lock, so the count can fall. */
	if ((long)(missed - recording->missed) > 0) {
		recording->lost += missed - recording->missed;
		recording->missed = missed;
	}
	report_losses(recording);
	spin_unlock(&recording->lock);
	return !kfifo_is_empty(&recording->fifo);
}

ssize_t fr_trace_read(struct fr_recording *recording, char __user *buffer, size_t size,
		      bool block)
{
	unsigned int copied;
	bool listing;
	int error;

	/* debugfs cannot be removed under a blocked reader, but an open file pins the module. */
	if (block && wait_event_interruptible(recording->wait, has_records(recording)))
		return -ERESTARTSYS;
	listing = kref_read(&recording->refs) > 1;
	/* A listing appends its records and then drops its reference, so look in the other order. */
	smp_rmb();
	if (!has_records(recording))
		return listing ? -EINPROGRESS : -EAGAIN;

	if (mutex_lock_interruptible(&recording->read_lock))
		return -ERESTARTSYS;
	error = kfifo_to_user(&recording->fifo, buffer, min_t(size_t, size, FR_TRACE_BYTES),
			      &copied);
	mutex_unlock(&recording->read_lock);
	return error ?: (ssize_t)copied;
}

__poll_t fr_trace_poll(struct fr_recording *recording, struct file *file, poll_table *table)
{
	poll_wait(file, &recording->wait, table);
	return has_records(recording) ? EPOLLIN | EPOLLRDNORM : 0;
}

static struct fr_recording *allocate(bool everyone, unsigned long (*missed)(void))
{
	struct fr_recording *recording = kvzalloc(sizeof(*recording), GFP_KERNEL);

	if (!recording)
		return NULL;
	kref_init(&recording->refs);
	recording->buffer = vmalloc(FR_TRACE_BYTES);
	if (!everyone)
		recording->members = vzalloc(BITS_TO_BYTES(PID_MAX_LIMIT));
	if (!recording->buffer || (!everyone && !recording->members) ||
	    kfifo_init(&recording->fifo, recording->buffer, FR_TRACE_BYTES)) {
		release(&recording->refs);
		return NULL;
	}
	recording->everyone = everyone;
	recording->recorder = current->tgid;
	get_random_bytes(&recording->view_key, sizeof(recording->view_key));
	recording->start = ktime_get_ns();
	recording->count_missed = missed;
	recording->missed = missed();
	init_waitqueue_head(&recording->wait);
	mutex_init(&recording->read_lock);
	spin_lock_init(&recording->lock);
	return recording;
}

struct fr_recording *fr_trace_start(bool everyone, unsigned long (*missed)(void))
{
	struct fr_recording *recording = allocate(everyone, missed);
	bool room;

	if (!recording)
		return ERR_PTR(-ENOMEM);
	mutex_lock(&recordings_lock);
	room = nr_recordings < FR_MAX_RECORDINGS;
	if (room) {
		nr_recordings++;
		list_add_rcu(&recording->link, &recordings);
	}
	mutex_unlock(&recordings_lock);
	if (room)
		return recording;
	release(&recording->refs);
	return ERR_PTR(-EBUSY);
}

static struct fr_recording *unattached_of_current(void)
{
	struct fr_recording *recording;

	lockdep_assert_held(&recordings_lock);
	list_for_each_entry(recording, &recordings, link)
		if (recording->recorder == current->tgid && !recording->everyone && !recording->attached)
			return recording;
	return NULL;
}

/* Parents come before their children in the list, and forks meanwhile pass the bit on. */
static int add_tree(struct fr_recording *recording, pid_t pid)
{
	struct task_struct *top, *task;

	rcu_read_lock();
	top = pid_task(find_vpid(pid), PIDTYPE_PID);
	if (top) {
		set_bit(top->tgid, recording->members);
		for_each_process(task)
			if (pid_alive(task) &&
			    test_bit(rcu_dereference(task->real_parent)->tgid, recording->members))
				set_bit(task->tgid, recording->members);
	}
	rcu_read_unlock();
	return top ? 0 : -ESRCH;
}

static int add_cgroup(struct fr_recording *recording, int fd)
{
	struct cgroup *cgroup = cgroup_get_from_fd(fd);

	if (IS_ERR(cgroup))
		return PTR_ERR(cgroup);
	WRITE_ONCE(recording->cgroup, cgroup);
	return 0;
}

int fr_trace_attach(enum fr_target kind, int number)
{
	struct fr_recording *recording;
	int error = -ENXIO;

	mutex_lock(&recordings_lock);
	recording = unattached_of_current();
	if (recording) {
		error = kind == FR_TARGET_PID ? add_tree(recording, number) :
						add_cgroup(recording, number);
		WRITE_ONCE(recording->attached, !error);
	}
	mutex_unlock(&recordings_lock);
	return error;
}

/* Unpublish, wait for the probes, and leave the rest to the last listing. */
void fr_trace_stop(struct fr_recording *recording)
{
	mutex_lock(&recordings_lock);
	nr_recordings--;
	list_del_rcu(&recording->link);
	mutex_unlock(&recordings_lock);
	synchronize_rcu_expedited();
	kref_put(&recording->refs, release);
}
