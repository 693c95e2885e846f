// SPDX-License-Identifier: GPL-2.0
/*
 * The record-and-replay rival.
 *
 * replay list TRACE...: print a pack, the union of the traces' lookups, opens
 * and ranges, in order of first use.  A lookup's line starts with "?".
 * replay run ROOT PACK: stop, and once continued replay the pack on 16 threads.
 */
#include <dirent.h>
#include <err.h>
#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/stat.h>
#include <unistd.h>

#include "learn/corpus.h"

static constexpr int THREADS = 16;
/* The kernel may cut a longer piece of advice short. */
static constexpr int ADVICE_BLOCKS = 32;

static void print_file(const struct fr_corpus *corpus, u32 file)
{
	g_autoptr(GArray) spans = fr_array_new(struct fr_span);

	fr_array_each(seen, fr_corpus_file(corpus, file)->occurrences, struct fr_occurrence) {
		const GArray *used = fr_run_touch(fr_corpus_run(corpus, seen->run),
						  seen->position)->spans;

		if (used)
			g_array_append_vals(spans, used->data, used->len);
	}
	fr_spans_join(spans, 0, U32_MAX);
	fr_array_each(span, spans, struct fr_span)
		printf("%u %u ", span->first, span->end);
	printf("%s\n", fr_corpus_name(corpus, file).text);
}

static void print_run(const struct fr_corpus *corpus, const struct fr_run *run, GHashTable *done)
{
	u32 next = 0;

	for (u32 at = 0; at < run->touches->len; at++) {
		for (; next < fr_run_touch(run, at)->lookups_end; next++) {
			const u32 lookup = g_array_index(run->lookups, u32, next);
			const u32 name = lookup & ~FR_LOOKUP_DIR;

			/* An open makes its own lookup. */
			if (!fr_map_has(run->positions, name) && fr_map_set(done, lookup, 0))
				printf("%s%s\n", lookup == name ? "?" : "",
				       fr_names_get(corpus->names, name).text);
		}
		if (fr_map_set(done, 1ULL << 32 | fr_run_touch(run, at)->name, 0))
			print_file(corpus, fr_corpus_file_at(corpus, run, at));
	}
}

static void list(char **traces)
{
	struct fr_corpus *corpus = fr_corpus_new();
	g_autoptr(GHashTable) done = fr_map_new();
	GError *error = nullptr;

	for (; *traces; traces++)
		if (!fr_corpus_add(corpus, *traces, &error))
			errx(1, "%s", error->message);
	for (u32 run = 0; run < corpus->runs->len; run++)
		print_run(corpus, fr_corpus_run(corpus, run), done);
	fr_corpus_free(corpus);
}

static char **lines;
static unsigned int nr_lines;
static atomic_uint next_line;

static void replay_line(char *line)
{
	const char *name = strchr(line, '/');
	char entries[32768];
	int fd;

	if (*line == '?') {
		stat(name, &(struct stat){});
		return;
	}
	fd = name ? open(name, O_RDONLY | O_NOATIME | O_NONBLOCK) : -1;
	if (fd < 0)
		return;
	while (*line == '/' && getdents64(fd, entries, sizeof(entries)) > 0)
		;
	for (; *line != '/'; line++) {
		off_t first = strtol(line, &line, 10), end = strtol(line, &line, 10);

		for (; first < end; first += ADVICE_BLOCKS)
			posix_fadvise(fd, first << FR_BLOCK_SHIFT,
				      MIN(end - first, ADVICE_BLOCKS) << FR_BLOCK_SHIFT,
				      POSIX_FADV_WILLNEED);
	}
	close(fd);
}

static gpointer replay_lines(gpointer unused)
{
	for (unsigned int i; (i = next_line++) < nr_lines;)
		replay_line(lines[i]);
	return nullptr;
}

static void run(const char *root, const char *pack)
{
	GThread *threads[THREADS];
	char *text;

	if (!g_file_get_contents(pack, &text, nullptr, nullptr) || chroot(root) || chdir("/"))
		err(1, "%s in %s", pack, root);
	lines = g_strsplit(text, "\n", -1);
	nr_lines = g_strv_length(lines);
	raise(SIGSTOP);
	for (int i = 0; i < THREADS; i++)
		threads[i] = g_thread_new(nullptr, replay_lines, nullptr);
	for (int i = 0; i < THREADS; i++)
		g_thread_join(threads[i]);
}

int main(int argc, char **argv)
{
	if (argc > 2 && !strcmp(argv[1], "list"))
		list(argv + 2);
	else if (argc == 4 && !strcmp(argv[1], "run"))
		run(argv[2], argv[3]);
	else
		errx(2, "usage: replay list TRACE... | replay run ROOT PACK");
	return 0;
}
