/* SPDX-License-Identifier: GPL-2.0 WITH Linux-syscall-note */
/*
 * The trace format; see Documentation/formats.md.  The module emits bare
 * records.  A trace file is a header and a zstd stream of the same records.
 */
#ifndef FR_UAPI_TRACE_H
#define FR_UAPI_TRACE_H

#include <linux/types.h>

#define FR_TRACE_MAGIC		"FORERDTR"
#define FR_TRACE_VERSION	1

/* Both formats count file offsets in 4 KiB blocks, whatever the page size. */
#define FR_BLOCK_SHIFT		12
/* The longest name, with its NUL. */
#define FR_NAME_MAX		4096

/* Reads were observed, so a file without ranges was opened but not read. */
#define FR_TRACE_RANGES		0x1

struct fr_trace_header {
	char magic[8];
	__u32 version;
	__u32 flags;
};

enum fr_record_type {
	FR_RECORD_FORK = 1,	/* @parent started @pid */
	FR_RECORD_READ,		/* a regular file was opened to read or run, and maybe to write too */
	FR_RECORD_WRITE,	/* a file was created, emptied, or opened only to write */
	FR_RECORD_DIR,		/* a directory was opened */
	FR_RECORD_LOOKUP,	/* a name was missing, led through a link, or was not opened */
	FR_RECORD_RANGE,	/* @range of @file was read or mapped in */
	FR_RECORD_ENTRY,	/* a regular file that lies beside an opened one */
	FR_RECORD_LOST,		/* @lost records did not fit in the buffer */
	FR_RECORD_END,		/* the recording ended in good order */
};

/**
 * struct fr_record - one event
 * @length: of the whole record, padded to a multiple of 8
 * @type: an &enum fr_record_type
 * @pid: the process, never a thread
 * @time: nanoseconds since the start, or 0 if not known
 * @file: ties ranges to the latest FR_RECORD_READ with the same value
 * @size: of the file in bytes, or 0 if not known
 * @range: in blocks
 * @parent: the process that forked
 * @lost: how many records are missing here
 * @name: absolute and NUL-terminated; absent from forks, ranges, losses and ends
 */
struct fr_record {
	__u16 length;
	__u16 type;
	__u32 pid;
	__u64 time;
	__u64 file;
	union {
		__u64 size;
		struct {
			__u32 first;
			__u32 count;
		} range;
		__u64 parent;
		__u64 lost;
	};
	char name[];
};

#define FR_RECORD_LENGTH(name_size) \
	(sizeof(struct fr_record) + (((name_size) + 7) & ~7UL))
#define FR_RECORD_MAX	FR_RECORD_LENGTH(FR_NAME_MAX)

#endif
