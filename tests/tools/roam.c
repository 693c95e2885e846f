// SPDX-License-Identifier: GPL-2.0
/*
 * roam [-w] [-r] PATTERN FILE...   reads each file in that pattern, and prints a sum of the bytes
 *
 *   mapped       map it, and touch every page
 *   pieces       the same, in pieces of 4 MiB in a scrambled order
 *   halves       map it, and touch the first half of each MiB
 *   slices[=N]   read 32 KiB of each 512, or of the first N
 *   rows         read 6,000 bytes of each 100,000
 *   skips[=N]    read 100 bytes, skip 50 to 200 KiB, and so on
 *   backwards[=N]  read the last 32 MiB, or N times 64 KiB, from the end
 *   pool         eight threads share a descriptor, and each takes the next 64 KiB
 *   crew         eight threads with a descriptor each read every other 64 KiB of an eighth
 *   random=N     read N single blocks
 *   faults=N     map it, and touch N pages
 *
 * -w opens the files for writing too, and -r advises the kernel that reads are random.
 */
#include <err.h>
#include <fcntl.h>
#include <glib.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static constexpr long KIB = 1024;
static constexpr long MIB = 1024 * KIB;
static constexpr long BLOCK = 4 * KIB;
static constexpr long CHUNK = 64 * KIB;
static constexpr int THREADS = 8;

static const char *path;
static int fd;
static long size, count;
static bool advised;
static atomic_long sum, next;

static void read_at(int from, long offset, long bytes)
{
	unsigned char buffer[CHUNK];
	const long got = pread(from, buffer, bytes, offset);

	if (got < 0)
		err(1, "%s", path);
	for (long at = 0; at < got; at += BLOCK)
		sum += buffer[at];
}

static const unsigned char *map(void)
{
	void *memory = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, fd, 0);

	if (memory == MAP_FAILED || (advised && madvise(memory, size, MADV_RANDOM)))
		err(1, "%s", path);
	return memory;
}

static void touch(const unsigned char *memory, long first, long bytes)
{
	for (long at = first; at < MIN(first + bytes, size); at += BLOCK)
		sum += memory[at];
}

static long any(long limit)
{
	return g_random_int_range(0, (int)limit);
}

static void mapped(void)
{
	touch(map(), 0, size);
}

static void pieces(void)
{
	const long number = (size + 4 * MIB - 1) / (4 * MIB);
	g_autofree long *order = g_new0(long, number);
	const unsigned char *memory = map();

	for (long i = 0; i < number; i++) {
		const long other = any(i + 1);

		order[i] = order[other];
		order[other] = i;
	}
	for (long i = 0; i < number; i++)
		touch(memory, order[i] * 4 * MIB, 4 * MIB);
}

static void halves(void)
{
	const unsigned char *memory = map();

	for (long at = 0; at < size; at += MIB)
		touch(memory, at, MIB / 2);
}

static void slices(void)
{
	for (long at = 0, i = 0; at < size && i < count; at += 512 * KIB, i++)
		read_at(fd, at, 32 * KIB);
}

static void rows(void)
{
	for (long at = 0; at < size; at += 100'000)
		read_at(fd, at, 6000);
}

static void skips(void)
{
	for (long at = 0, i = 0; at < size && i < count; at += 50 * KIB + any(150 * KIB), i++)
		read_at(fd, at, 100);
}

static void backwards(void)
{
	for (long i = 1; i <= MIN(MIN(size, 32 * MIB) / CHUNK, count); i++)
		read_at(fd, size - i * CHUNK, CHUNK);
}

static void *take_chunks(void *)
{
	for (long at; (at = atomic_fetch_add(&next, CHUNK)) < size;)
		read_at(fd, at, CHUNK);
	return nullptr;
}

static void *take_share(void *)
{
	const long first = size / THREADS * next++;
	const int own = open(path, O_RDONLY);

	for (long at = first; at < first + size / THREADS; at += 2 * CHUNK)
		read_at(own, at, CHUNK);
	close(own);
	return nullptr;
}

static void in_threads(GThreadFunc work)
{
	GThread *threads[THREADS];

	next = 0;
	for (int i = 0; i < THREADS; i++)
		threads[i] = g_thread_new(nullptr, work, nullptr);
	for (int i = 0; i < THREADS; i++)
		g_thread_join(threads[i]);
}

static void pool(void)
{
	in_threads(take_chunks);
}

static void crew(void)
{
	in_threads(take_share);
}

static void random_blocks(void)
{
	for (long i = 0; i < count; i++)
		read_at(fd, any(size / BLOCK) * BLOCK, BLOCK);
}

static void faults(void)
{
	const unsigned char *memory = map();

	for (long i = 0; i < count; i++)
		touch(memory, any(size / BLOCK) * BLOCK, 1);
}

static const struct pattern {
	const char *name;
	void (*run)(void);
} patterns[] = {
	{ "mapped", mapped }, { "pieces", pieces }, { "halves", halves }, { "slices", slices },
	{ "rows", rows }, { "skips", skips }, { "backwards", backwards }, { "pool", pool },
	{ "crew", crew }, { "random=", random_blocks }, { "faults=", faults }, {}
};

int main(int argc, char **argv)
{
	const struct pattern *pattern = patterns;
	int mode = O_RDONLY;

	for (int option; (option = getopt(argc, argv, "wr")) != -1;) {
		mode = option == 'w' ? O_RDWR : mode;
		advised |= option == 'r';
	}
	while (pattern->name && (optind == argc || !g_str_has_prefix(argv[optind], pattern->name)))
		pattern++;
	if (!pattern->name)
		errx(2, "usage: roam [-w] [-r] PATTERN FILE...");

	const char *number = strstr(argv[optind], "=");

	count = number ? strtol(number + 1, nullptr, 10) : LONG_MAX;
	g_random_set_seed(1);
	while ((path = argv[++optind])) {
		fd = open(path, mode);
		size = lseek(fd, 0, SEEK_END);
		if (size < 0 || (advised && posix_fadvise(fd, 0, 0, POSIX_FADV_RANDOM)))
			err(1, "%s", path);
		pattern->run();
		close(fd);
	}
	printf("%ld\n", sum);
	return 0;
}
