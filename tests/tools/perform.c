// SPDX-License-Identifier: GPL-2.0
/*
 * perform [COMMAND...] <SEQUENCE: make the calls that "sequence" prints, and print each
 * line again with its answer.
 *
 * A line is "USER VERB PATH [ARGUMENT]".  Each user is one process for the whole run, and
 * one call ends before the next begins.  No answer holds a time, an inode number or the
 * order of a folder, so two runs can be compared as text.
 *
 * The verb "mount" runs COMMAND with the line's argument added.
 */
#include <dirent.h>
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <glib.h>
#include <grp.h>
#include <limits.h>
#include <linux/magic.h>
#include <signal.h>
#include <spawn.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mount.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <sys/vfs.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>
#include <xxhash.h>

static constexpr uid_t OWNER = 1000;
static constexpr gid_t TEAM = 2000;
static constexpr size_t BLOCK = 4096;
static constexpr size_t CHUNK = 64 << 10;
static constexpr size_t ANSWER_MAX = 2048;
/*
 * NFS lets go of a file just after it wakes the reader.  With no gap between calls, an
 * unlink could meet that reference and leave a .nfs file, with foreread or without.
 */
static constexpr useconds_t GAP = 100;

struct call {
	char verb[16];
	char path[128];
	char argument[128];
	unsigned long line;
};

static struct user {
	const char *name;
	uid_t uid;
	gid_t gid;
	gid_t supplementary;
	int socket;
} users[] = {
	{ "root" },
	{ "owner", OWNER, TEAM },
	{ "member", 1001, 1001, TEAM },
	{ "stranger", 1002, 1002 },
	{ "remote", OWNER, TEAM },
};

static char **mount_command;
static GString *answer;
static int held = -1;
alignas(BLOCK) static unsigned char buffer[CHUNK];

/* Notes the error of a step that failed. */
static bool went(const char *step, long result)
{
	if (result < 0)
		g_string_append_printf(answer, " %s:%s", step, strerrorname_np(errno));
	return result >= 0;
}

static size_t number(const struct call *call)
{
	return strtoul(call->argument, nullptr, 0);
}

/* Each seed gives other bytes, and so does each offset. */
static void fill(XXH64_hash_t seed, size_t offset, size_t size)
{
	for (size_t i = 0; i < size; i += sizeof(XXH64_hash_t)) {
		const XXH64_hash_t word = (seed << 32 | (offset + i)) * 0x9e3779b97f4a7c15;

		memcpy(buffer + i, &word, sizeof(word));
	}
}

static void read_some(int fd, size_t limit)
{
	XXH64_hash_t hash = 0;
	size_t total = 0;
	ssize_t size;

	while (total < limit && (size = read(fd, buffer, MIN(CHUNK, limit - total))) &&
	       went("read", size)) {
		hash = XXH3_64bits_withSeed(buffer, size, hash);
		total += size;
	}
	g_string_append_printf(answer, " %zu bytes, hash %08x", total, (unsigned int)hash);
}

/* Without O_DSYNC, GlusterFS may write after the close, and after another client has read. */
static void write_some(const struct call *call, int flags, XXH64_hash_t seed)
{
	const int fd = open(call->path, O_WRONLY | flags, 0664);
	const size_t total = number(call);

	if (!went("open", fd))
		return;
	for (size_t done = 0; done < total;) {
		ssize_t size = MIN(CHUNK, total - done);

		fill(seed, done, size);
		size = write(fd, buffer, size);
		if (!went("write", size))
			break;
		done += size;
	}
	went("close", close(fd));
}

static void do_read(const struct call *call)
{
	const int fd = open(call->path, O_RDONLY);

	if (!went("open", fd))
		return;
	read_some(fd, number(call) ?: SIZE_MAX);
	went("close", close(fd));
}

static void do_stat(const struct call *call)
{
	struct stat status;

	if (!went("stat", stat(call->path, &status)))
		return;
	g_string_append_printf(answer, " mode %o, owner %u:%u", status.st_mode, status.st_uid,
			       status.st_gid);
	/* A folder's size depends on its past, and a client may cache it. */
	if (!S_ISDIR(status.st_mode))
		g_string_append_printf(answer, ", %ld bytes, %lu links", status.st_size,
				       (unsigned long)status.st_nlink);
}

static void do_list(const struct call *call)
{
	struct dirent **entries;
	const int count = scandir(call->path, &entries, nullptr, alphasort);

	if (!went("scandir", count))
		return;
	for (int i = 0; i < count; i++) {
		g_string_append_printf(answer, " %s", entries[i]->d_name);
		free(entries[i]);
	}
	free((void *)entries);
}

/* The content depends on the name alone, so that a tree can be put back as it was. */
static void do_make(const struct call *call)
{
	write_some(call, O_CREAT | O_EXCL, g_str_hash(call->path));
}

static void do_create(const struct call *call)
{
	write_some(call, O_CREAT | O_EXCL | O_DSYNC, call->line);
}

static void do_write(const struct call *call)
{
	write_some(call, O_DSYNC, call->line);
}

static void do_rewrite(const struct call *call)
{
	write_some(call, O_CREAT | O_TRUNC | O_DSYNC, call->line);
}

static void do_append(const struct call *call)
{
	write_some(call, O_APPEND | O_DSYNC, call->line);
}

/*
 * XFS refuses a write that must not wait if it would have to change the file's
 * times, and so whenever the clock has ticked since the last one.
 */
static void touch_after_tick(int fd)
{
	struct timespec before, now;
	struct statfs fs;

	if (fstatfs(fd, &fs) || fs.f_type != XFS_SUPER_MAGIC)
		return;
	clock_gettime(CLOCK_REALTIME_COARSE, &before);
	do
		clock_gettime(CLOCK_REALTIME_COARSE, &now);
	while (now.tv_nsec == before.tv_nsec);
	went("futimens", futimens(fd, nullptr));
}

static void do_direct(const struct call *call)
{
	const struct iovec block = { buffer, BLOCK };
	const int fd = open(call->path, O_WRONLY | O_DIRECT);

	if (!went("open", fd))
		return;
	fill(call->line, 0, BLOCK);
	/* The first write to a cold file may have to clear its setuid bit, and so always waits. */
	went("pwrite", pwrite(fd, buffer, BLOCK, BLOCK));
	touch_after_tick(fd);
	went("pwritev2", pwritev2(fd, &block, 1, 0, RWF_NOWAIT));
	went("close", close(fd));
}

static void do_rename(const struct call *call)
{
	went("rename", rename(call->path, call->argument));
}

static void do_link(const struct call *call)
{
	went("link", link(call->path, call->argument));
}

static void do_unlink(const struct call *call)
{
	went("unlink", unlink(call->path));
}

static void do_chmod(const struct call *call)
{
	went("chmod", chmod(call->path, number(call)));
}

static void do_mkdir(const struct call *call)
{
	went("mkdir", mkdir(call->path, number(call)));
}

static int remove_one(const char *path, const struct stat *, int, struct FTW *)
{
	return remove(path);
}

static void do_remove(const struct call *call)
{
	went("rm -r", nftw(call->path, remove_one, 4, FTW_DEPTH | FTW_PHYS));
}

static void do_open(const struct call *call)
{
	held = open(call->path, O_RDONLY);
	went("open", held);
}

static void do_read_held(const struct call *)
{
	read_some(held, SIZE_MAX);
}

static void do_lease(const struct call *call)
{
	went("fcntl", fcntl(held, F_SETLEASE, strcmp(call->argument, "write") ? F_RDLCK : F_WRLCK));
}

static void do_get_lease(const struct call *)
{
	const int lease = fcntl(held, F_GETLEASE);

	if (went("fcntl", lease))
		g_string_append(answer, lease == F_WRLCK ? " write" :
					lease == F_RDLCK ? " read" : " none");
}

static void do_close(const struct call *)
{
	went("close", close(held));
	held = -1;
}

static void do_chdir(const struct call *call)
{
	went("chdir", chdir(call->path));
}

static void do_getcwd(const struct call *)
{
	char path[PATH_MAX];

	if (went("getcwd", getcwd(path, sizeof(path)) ? 0 : -1))
		g_string_append_printf(answer, " %s", path);
}

/* The rest of the sequence means nothing without the mount. */
static void do_mount(const struct call *call)
{
	g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
	g_auto(GStrv) words = nullptr;
	int status;
	pid_t pid;

	g_strv_builder_addv(builder, (const char **)mount_command);
	g_strv_builder_add(builder, call->argument);
	words = g_strv_builder_end(builder);
	if (posix_spawnp(&pid, *words, nullptr, nullptr, words, environ) ||
	    waitpid(pid, &status, 0) < 0 || status)
		errx(1, "line %lu: cannot mount %s", call->line, call->path);
}

static void do_mount_tmpfs(const struct call *call)
{
	went("mount", mount("tmpfs", call->path, "tmpfs", 0, nullptr));
}

static void do_remount(const struct call *call)
{
	const int flags = strcmp(call->argument, "ro") ? 0 : MS_RDONLY;

	went("mount", mount(nullptr, call->path, nullptr, MS_REMOUNT | flags, nullptr));
}

/* A busy mount goes all the same, so that one difference does not cause the next. */
static void do_unmount(const struct call *call)
{
	if (!went("umount", umount(call->path)))
		umount2(call->path, MNT_DETACH);
}

static void do_pause(const struct call *call)
{
	g_usleep(number(call));
}

static const struct verb {
	const char *name;
	void (*run)(const struct call *call);
} verbs[] = {
	{ "read", do_read },		{ "stat", do_stat },
	{ "list", do_list },		{ "create", do_create },
	{ "write", do_write },		{ "rewrite", do_rewrite },
	{ "append", do_append },	{ "direct", do_direct },
	{ "rename", do_rename },	{ "link", do_link },
	{ "unlink", do_unlink },	{ "chmod", do_chmod },
	{ "mkdir", do_mkdir },		{ "remove", do_remove },
	{ "open", do_open },		{ "read-held", do_read_held },
	{ "lease", do_lease },		{ "get-lease", do_get_lease },
	{ "close", do_close },		{ "chdir", do_chdir },
	{ "getcwd", do_getcwd },	{ "mount", do_mount },
	{ "remount", do_remount },	{ "mount-tmpfs", do_mount_tmpfs },
	{ "unmount", do_unmount },	{ "pause", do_pause },
	{ "make", do_make },
};

static const struct verb *find_verb(const struct call *call)
{
	for (size_t i = 0; i < G_N_ELEMENTS(verbs); i++)
		if (!strcmp(verbs[i].name, call->verb))
			return &verbs[i];
	errx(2, "line %lu: unknown verb %s", call->line, call->verb);
}

static const struct user *find_user(const char *name)
{
	for (size_t i = 0; i < G_N_ELEMENTS(users); i++)
		if (!strcmp(users[i].name, name))
			return &users[i];
	errx(2, "unknown user %s", name);
}

static void serve(const struct user *user, int socket)
{
	struct call call;

	if (setgroups(!!user->supplementary, &user->supplementary) || setgid(user->gid) ||
	    setuid(user->uid) || chdir("/"))
		err(1, "cannot become %s", user->name);
	umask(0);
	/* A broken lease shows in get-lease. */
	signal(SIGIO, SIG_IGN);
	answer = g_string_new(nullptr);
	while (read(socket, &call, sizeof(call)) == sizeof(call)) {
		g_string_truncate(answer, 0);
		find_verb(&call)->run(&call);
		if (!answer->len)
			g_string_assign(answer, " done");
		if (write(socket, answer->str, answer->len) < 0)
			err(1, "%s cannot answer", user->name);
	}
}

static void start(struct user *user)
{
	int ends[2];
	pid_t pid;

	if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends))
		err(1, "socketpair");
	user->socket = ends[0];
	pid = fork();
	if (pid < 0)
		err(1, "fork");
	if (!pid) {
		for (const struct user *earlier = users; earlier <= user; earlier++)
			close(earlier->socket);
		serve(user, ends[1]);
		_exit(0);
	}
	close(ends[1]);
}

static void relay(const char *line, unsigned long line_number)
{
	struct call call = { .line = line_number };
	char name[16], text[ANSWER_MAX];
	ssize_t size = 0;
	int socket;

	if (sscanf(line, "%15s %15s %127s %127s", name, call.verb, call.path, call.argument) < 3)
		errx(2, "line %lu: expected a user, a verb and a path", call.line);
	socket = find_user(name)->socket;
	if (write(socket, &call, sizeof(call)) == sizeof(call))
		size = read(socket, text, sizeof(text));
	if (size <= 0)
		errx(1, "no answer to line %lu: %s", call.line, line);
	printf("%s =>%.*s\n", line, (int)size, text);
	usleep(GAP);
}

int main(int argc, char **argv)
{
	unsigned long count = 0;
	char line[512];

	mount_command = argv + 1;
	for (size_t i = 0; i < G_N_ELEMENTS(users); i++)
		start(&users[i]);
	while (fgets(line, sizeof(line), stdin))
		relay(g_strchomp(line), ++count);
	for (size_t i = 0; i < G_N_ELEMENTS(users); i++)
		close(users[i].socket);
	while (wait(nullptr) > 0)
		;
	return fflush(stdout) || ferror(stdout);
}
