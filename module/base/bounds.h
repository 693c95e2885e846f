/* SPDX-License-Identifier: GPL-2.0 */
/* The module's limits.  Those of the formats are in uapi/. */
#ifndef FR_BOUNDS_H
#define FR_BOUNDS_H

#include <linux/gfp.h>
#include <linux/jiffies.h>
#include <linux/sizes.h>

/* A job may wait for memory, but is not worth much reclaim. */
#define FR_GFP			(GFP_KERNEL | __GFP_NORETRY | __GFP_NOWARN)

/* Opens that may sleep at once, on FIFOs or dead servers, before one is missed. */
#define FR_MAX_OPENS		2048
#define FR_MAX_OPENS_EACH	512

/* Shared out among users; one user gets half. */
#define FR_MAX_EVENTS		2048
#define FR_MAX_JOBS		8192
#define FR_MAX_ENTRIES		262144
/* With more fetched files than this waiting for their use, no further one keeps its name. */
#define FR_MAX_UNDOS		8192

/* Users and memory cgroups are told apart by this many accounts each. */
#define FR_ACCOUNTS		509

#define FR_MAX_WORKERS		128
/* A worker that takes longer over one step is taken to wait on a dead server. */
#define FR_STUCK_AFTER		(HZ / 2)
/* Queued work is stale after this long, and pins its root until it goes. */
#define FR_DEADLINE		(2 * HZ)
/* How long a real call waits for work on a local disk to get out of its way. */
#define FR_PATIENCE		(10UL * HZ)
/* Calls that can begin such a wait at one moment, and unmounts under way. */
#define FR_MAX_DETOURS		64
#define FR_MAX_FENCES		256
/* How long a fetched file may wait for its open before it counts as wasted. */
#define FR_LIFETIME		(30 * NSEC_PER_SEC)
/* How long an opened file's pages may wait for their use. */
#define FR_USE_LIFETIME		(5 * NSEC_PER_SEC)

/* The governor's tables.  One user's purses lie in a few of the sets. */
#define FR_WAYS			8
#define FR_LANE_SETS		32
#define FR_PURSE_SETS		128
#define FR_PURSE_SETS_EACH	32
/* The users of one lane are told apart by so many sums of their purses. */
#define FR_LANE_USERS		7
/* Devices that streams share with others, and tasks that are known to stream. */
#define FR_SHARED_DEVICES	64
#define FR_STREAMERS		1024

/* The most that one job fetches, until a miss asks for more, and how much of that at a time. */
#define FR_FILE_MAX_PAGES	(SZ_64M >> PAGE_SHIFT)
#define FR_FLIGHT_PAGES		(SZ_4M >> PAGE_SHIFT)

/* The most pages of one file in a convoy, and of all, and how many jobs are asked to join. */
#define FR_RIDER_PAGES		(SZ_256K >> PAGE_SHIFT)
#define FR_CONVOY_PAGES		(SZ_512K >> PAGE_SHIFT)
#define FR_CONVOY_SEARCH	256

/* The pieces of data between holes that one job can read. */
#define FR_MAX_PIECES		64

/* Files whose misses are followed, and how long one is remembered without any. */
#define FR_VISIT_BUCKETS	64
#define FR_VISIT_WAYS		4
#define FR_VISIT_IDLE		(10 * NSEC_PER_SEC)

/* The table of streams.  One file's streams share a bucket. */
#define FR_STREAM_BUCKETS	32
#define FR_STREAM_WAYS		32
#define FR_STREAM_PROGRAMS	512
/* The largest window, whatever stream_max says. */
#define FR_STREAM_MAX_PAGES	(SZ_64M >> PAGE_SHIFT)
/* A stream that reaches no window for this long gives its budget back. */
#define FR_STREAM_IDLE		(2 * HZ)
/* Deep windows being submitted at once; one more is left to the kernel. */
#define FR_MAX_STEERED		256
#define FR_MAX_STEERED_EACH	64

#define FR_WALK_MAX_STEPS	8192
/* Of the names in one directory. */
#define FR_LISTING_BYTES	SZ_64K

/* Processes that are watched for reading a tree in order, and how many of one user's. */
#define FR_SWEEPERS		32
#define FR_SWEEPERS_EACH	4
/* Listings that one sweep holds at a time. */
#define FR_TREE_MAX_DEPTH	8

/* The same for processes that crawl a tree, and for programs that read data sets. */
#define FR_CRAWLERS		16
#define FR_CRAWLERS_EACH	4
#define FR_SETS			64
#define FR_SETS_EACH		16
/* One turn of a purchase guesses so many files, and reads so many parts of listings. */
#define FR_TURN_FILES		128
#define FR_TURN_PARTS		8
/* Tasks whose waits are followed from one listing to the next. */
#define FR_LISTERS		509

/* Files whose evictions are counted, and cgroups that can give files up side by side. */
#define FR_LAPS			65536
#define FR_LOOPS		31

#define FR_MAX_RECORDINGS	64
#define FR_TRACE_BYTES		SZ_4M

/* An upload that stops for this long is thrown away. */
#define FR_UPLOAD_PATIENCE	(30 * HZ)

#endif
