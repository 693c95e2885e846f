// SPDX-License-Identifier: GPL-2.0
/* The rules for mounts, with a folder that stands in for /proc. */
#include <glib/gstdio.h>
#include <kunit/test.h>

#include "service/views.h"

#define HOST_ROOT "21 1 254:1 / / rw shared:1 - ext4 /dev/vda1 rw\n"
static const char host[] = HOST_ROOT
	"22 21 254:16 / /my\\040data rw - xfs /dev/vdb rw\n"
	"23 21 0:50 / /home rw shared:2 master:3 - nfs4 server:/export rw\n"
	"24 21 254:1 /srv/keys /keys rw - ext4 /dev/vda1 rw\n";
static const char container[] =
	"40 39 0:60 / / rw - overlay image rw,lowerdir=/l\n"
	"41 40 254:16 /volume /mnt rw - xfs /dev/vdb rw\n"
	"42 40 254:1 /srv /host rw - ext4 /dev/vda1 rw\n";

enum { INIT = 1, SHELL, INSIDE, CHILD, PIDS };

static struct {
	struct fr_config config;
	struct fr_views *views;
	char *proc;
} rig;

/* With NULL, the process has gone. */
static void show(u32 pid, const char *table)
{
	g_autofree char *folder = g_strdup_printf("%s/%u", rig.proc, pid);
	g_autofree char *path = g_build_filename(folder, "mountinfo", nullptr);

	g_mkdir(folder, 0700);
	g_file_set_contents_full(path, table ?: "", -1, G_FILE_SET_CONTENTS_CONSISTENT, 0600,
				 nullptr);
	if (!table) {
		g_unlink(path);
		g_rmdir(folder);
	}
	fr_views_expire(rig.views);
}

static void tear_down(void)
{
	for (u32 pid = INIT; pid < PIDS; pid++)
		show(pid, nullptr);
	g_rmdir(rig.proc);
	g_clear_pointer(&rig.proc, g_free);
	fr_views_free(rig.views);
	fr_config_clear(&rig.config);
}

static void set_up(const char *rules)
{
	if (rig.proc)
		tear_down();
	fr_config_init(&rig.config);
	assert_true(fr_config_parse(&rig.config, rules, nullptr));
	rig.proc = g_dir_make_tmp("foreread-test-XXXXXX", nullptr);
	rig.views = fr_views_new(rig.config.mounts, rig.proc);
	show(INIT, host);
	show(SHELL, host);
	show(INSIDE, container);
}

static bool passes(u16 type, u32 pid, const char *name, u64 value)
{
	g_autofree struct fr_record *record = g_malloc0(FR_RECORD_MAX);

	*record = (struct fr_record){ FR_RECORD_LENGTH(*name ? strlen(name) + 1 : 0), type, pid,
				      .size = value };
	g_strlcpy(record->name, name, FR_NAME_MAX);
	return fr_views_allow(rig.views, record);
}

/* The module says that the next records are made there. */
static void go_to(u64 place)
{
	const struct fr_record record = { sizeof(record), FR_RECORD_LOST, .file = place };

	assert_false(fr_views_allow(rig.views, &record));
}

static bool reads(u32 pid, const char *name)
{
	return passes(FR_RECORD_READ, pid, name, 1);
}

static bool allows(const char *rules, u32 pid, const char *name)
{
	set_up(rules);
	return reads(pid, name);
}

static void a_mount_goes_by_place_source_or_type(struct kunit *test)
{
	KUNIT_EXPECT_FALSE(test, allows("exclude_mount = nfs", SHELL, "/home/a"));
	KUNIT_EXPECT_FALSE(test, allows("exclude_mount = nfs", SHELL, "/home/a/../../b"));
	KUNIT_EXPECT_FALSE(test, allows("exclude_mount = server:*", SHELL, "/home/a"));
	KUNIT_EXPECT_FALSE(test, allows("exclude_mount = /dev/vdb", SHELL, "/my data/a"));
	KUNIT_EXPECT_FALSE(test, allows("exclude_mount = /", SHELL, "/a"));
	KUNIT_EXPECT_TRUE(test, allows("exclude_mount = /", SHELL, "/home/a"));
	KUNIT_EXPECT_TRUE(test, allows("include_mount = XFS", SHELL, "/my data/a"));
	KUNIT_EXPECT_FALSE(test, allows("include_mount = xfs", SHELL, "/usr/a"));
	tear_down();
}

static void the_rules_hold_in_a_container(struct kunit *test)
{
	KUNIT_EXPECT_FALSE(test, allows("exclude_mount = overlay", INSIDE, "/usr/a"));
	KUNIT_EXPECT_TRUE(test, allows("exclude_mount = overlay", INSIDE, "/mnt/a"));
	KUNIT_EXPECT_FALSE(test, allows("exclude_mount = /dev/vdb", INSIDE, "/mnt/a"));
	KUNIT_EXPECT_FALSE(test, allows("exclude_mount = /my data", INSIDE, "/mnt/a"));
	KUNIT_EXPECT_FALSE(test, allows("exclude_mount = /mnt", INSIDE, "/mnt/a"));
	KUNIT_EXPECT_FALSE(test, allows("exclude_mount = /keys", INSIDE, "/host/keys/a"));
	KUNIT_EXPECT_TRUE(test, allows("exclude_mount = /keys", INSIDE, "/host/keys2/a"));
	KUNIT_EXPECT_TRUE(test, allows("exclude_mount = nfs", INSIDE, "/home/a"));
	KUNIT_EXPECT_TRUE(test, allows("include_mount = /my data", INSIDE, "/mnt/a"));
	KUNIT_EXPECT_FALSE(test, allows("include_mount = /dev/vda1", INSIDE, "/usr/a"));
	tear_down();
}

static void a_process_that_has_gone_gives_nothing_away(struct kunit *test)
{
	g_autofree char *own = nullptr;

	set_up("exclude_mount = /dev/vdb");
	own = g_strdup_printf("%s/%u/mountinfo", rig.proc, INIT);
	go_to(INSIDE);
	passes(FR_RECORD_FORK, CHILD, "", INSIDE);
	KUNIT_EXPECT_TRUE(test, reads(CHILD, "/usr/only-in-the-image"));
	KUNIT_EXPECT_FALSE(test, reads(CHILD, "/mnt/a"));

	/* It might have been a whole container. */
	go_to(SHELL);
	passes(FR_RECORD_FORK, CHILD, "", SHELL);
	KUNIT_EXPECT_FALSE(test, reads(CHILD, "/mnt/only-in-the-volume"));
	KUNIT_EXPECT_FALSE(test, reads(CHILD, own));
	KUNIT_EXPECT_TRUE(test, passes(FR_RECORD_READ, CHILD, own, strlen(host)));
	tear_down();
}

static void a_brief_container_in_a_container_gives_nothing_away(struct kunit *test)
{
	g_autofree char *later = g_strconcat(container, "43 40 254:16 / /new rw - xfs /dev/vdb rw\n",
					     nullptr);

	set_up("exclude_mount = /dev/vdb");
	/* An older module names no places. */
	passes(FR_RECORD_FORK, CHILD, "", INSIDE);
	KUNIT_EXPECT_FALSE(test, reads(CHILD, "/nested/a"));

	go_to(INSIDE);
	passes(FR_RECORD_FORK, CHILD, "", INSIDE);
	go_to(CHILD);
	KUNIT_EXPECT_FALSE(test, reads(CHILD, "/nested/a"));

	/* It mounts something where its parent can see that, reads, and exits. */
	go_to(INSIDE);
	passes(FR_RECORD_FORK, CHILD, "", INSIDE);
	show(INSIDE, later);
	KUNIT_EXPECT_FALSE(test, reads(CHILD, "/new/a"));
	KUNIT_EXPECT_TRUE(test, reads(CHILD, "/usr/only-in-the-image"));

	show(INSIDE, nullptr);
	KUNIT_EXPECT_FALSE(test, reads(CHILD, "/usr/only-in-the-image"));
	tear_down();
}

static void a_change_of_mounts_is_followed(struct kunit *test)
{
	set_up("exclude_mount = xfs");
	KUNIT_EXPECT_TRUE(test, reads(SHELL, "/mnt/a"));
	show(SHELL, HOST_ROOT "30 21 254:16 / /mnt rw - xfs /dev/vdb rw\n");
	KUNIT_EXPECT_FALSE(test, reads(SHELL, "/mnt/a"));
	/* Read before it was unmounted, for all that is known. */
	show(SHELL, host);
	KUNIT_EXPECT_FALSE(test, reads(SHELL, "/mnt/a"));
	show(SHELL, host);
	KUNIT_EXPECT_TRUE(test, reads(SHELL, "/mnt/a"));

	set_up("include_mount = xfs");
	passes(FR_RECORD_FORK, INSIDE, "", SHELL);
	KUNIT_EXPECT_TRUE(test, reads(INSIDE, "/mnt/only-in-the-volume"));
	tear_down();
}

static void a_chroot_lies_on_the_mount_that_holds_it(struct kunit *test)
{
	set_up("exclude_mount = nfs");
	show(INSIDE, "50 22 0:5 / /proc rw - proc none rw\n");
	KUNIT_EXPECT_TRUE(test, reads(INSIDE, "/home/a"));
	show(CHILD, "51 23 0:5 / /proc rw - proc none rw\n");
	KUNIT_EXPECT_FALSE(test, reads(CHILD, "/usr/a"));
	show(SHELL, "");
	KUNIT_EXPECT_FALSE(test, reads(SHELL, "/usr/a"));
	tear_down();
}

static void a_listing_may_be_of_any_folder_with_that_name(struct kunit *test)
{
	set_up("exclude_mount = /dev/vdb");
	KUNIT_EXPECT_FALSE(test, passes(FR_RECORD_ENTRY, 0, "/mnt/b", 0));
	reads(SHELL, "/mnt/a");
	KUNIT_EXPECT_TRUE(test, passes(FR_RECORD_ENTRY, 0, "/mnt/b", 0));
	reads(INSIDE, "/mnt/a");
	reads(SHELL, "/mnt/a");
	KUNIT_EXPECT_FALSE(test, passes(FR_RECORD_ENTRY, 0, "/mnt/b", 0));
	tear_down();
}

static struct kunit_case cases[] = {
	KUNIT_CASE(a_mount_goes_by_place_source_or_type),
	KUNIT_CASE(the_rules_hold_in_a_container),
	KUNIT_CASE(a_process_that_has_gone_gives_nothing_away),
	KUNIT_CASE(a_brief_container_in_a_container_gives_nothing_away),
	KUNIT_CASE(a_change_of_mounts_is_followed),
	KUNIT_CASE(a_chroot_lies_on_the_mount_that_holds_it),
	KUNIT_CASE(a_listing_may_be_of_any_folder_with_that_name),
	{}
};

static struct kunit_suite suite = { .name = "foreread-views", .test_cases = cases };

kunit_test_suite(suite);
