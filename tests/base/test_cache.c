/* The disk cache, on its own. */
#include <ftw.h>
#include <glob.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/os/cache.h"
#include "base/os/file.h"
#include "tests/test.h"

enum {
    ENTRY_SIZE = 4000, /* one block, with its header */
};

typedef struct fixture {
    char root[PATH_MAX];
    cache cache;
    arena memory;
    tw_error error;
} fixture;

static bool follow_environment(fixture *f)
{
    tw_config config = config_read();
    return cache_init(&f->cache, &config, &f->error);
}

static int set_up(void **state)
{
    fixture *f = *state = calloc(1, sizeof *f);
    snprintf(f->root, sizeof f->root, "%s/cache-XXXXXX", TEST_BUILD_DIR);
    if (!mkdtemp(f->root) || chdir(f->root) != 0)
        return -1;
    setenv("TILEWAVE_CACHE", "new/cache", true);
    setenv("TILEWAVE_CACHE_SIZE", "1", true);
    return follow_environment(f) ? 0 : -1;
}

static int remove_one(const char *path, const struct stat *info, int type, struct FTW *walk)
{
    (void)info, (void)type, (void)walk;
    return remove(path);
}

static int tear_down(void **state)
{
    fixture *f = *state;
    int status = nftw(f->root, remove_one, 8, FTW_DEPTH | FTW_PHYS);
    arena_free(&f->memory);
    free(f);
    return status;
}

/* All these keys share the first shard. */
static digest key_of(uint8_t number)
{
    return (digest){{0, number}};
}

static const char *path_of(fixture *f, uint8_t number)
{
    return arena_printf(&f->memory, "new/cache/0/%s", digest_spell(key_of(number)).text);
}

static void store(const fixture *f, uint8_t number)
{
    uint8_t data[ENTRY_SIZE];
    cache_store(&f->cache, key_of(number), memset(data, number, sizeof data), sizeof data);
}

/* -1 for wrong bytes. */
static int hits(fixture *f, uint8_t number)
{
    size_t size;
    const void *found = cache_load(&f->cache, key_of(number), &f->memory, &size);
    uint8_t data[ENTRY_SIZE];
    if (!found)
        return 0;
    return size == sizeof data && memcmp(found, memset(data, number, sizeof data), size) == 0 ? 1 : -1;
}

static size_t files_in_shard(void)
{
    glob_t found = {0};
    glob("new/cache/0/*", 0, NULL, &found);
    size_t count = found.gl_pathc;
    globfree(&found);
    return count;
}

static void expect_folder(fixture *f, const char *chosen, const char *xdg, const char *home,
                          const char *folder)
{
    const char *const settings[][2] = {{"TILEWAVE_CACHE", chosen}, {"XDG_CACHE_HOME", xdg}, {"HOME", home}};
    for (size_t i = 0; i < COUNT_OF(settings); i++)
        assert_int_equal(
            settings[i][1] ? setenv(settings[i][0], settings[i][1], true) : unsetenv(settings[i][0]), 0);
    assert_true(follow_environment(f));
    assert_string_equal(f->cache.folder, folder);
}

static void variables_choose_the_folder_and_the_limit(void **state)
{
    fixture *f = *state;
    expect_folder(f, "/chosen", "/xdg", "/home", "/chosen");
    expect_folder(f, "", "/xdg", "/home", "/xdg/tilewave");
    expect_folder(f, NULL, "relative", "/home", "/home/.cache/tilewave");
    expect_folder(f, "off", "/xdg", "/home", "");
    expect_folder(f, arena_printf(&f->memory, "/%5000s", ""), NULL, NULL, "");
    expect_folder(f, NULL, NULL, NULL, "");
    store(f, 1);
    assert_int_equal(hits(f, 1), 0);
    setenv("TILEWAVE_CACHE_SIZE", "1G", true);
    assert_false(follow_environment(f));
    assert_non_null(strstr(f->error.text, "TILEWAVE_CACHE_SIZE is '1G'"));
}

static void a_damaged_entry_is_a_miss_and_is_replaced(void **state)
{
    fixture *f = *state;
    store(f, 1);
    size_t size;
    char *whole = file_read(&f->memory, path_of(f, 1), &size, &f->error);
    assert_non_null(whole);
    for (size_t i = 0; i < size; i += i < 64 ? 4 : 500) {
        whole[i] ^= 1;
        assert_true(file_write(path_of(f, 1), whole, size, &f->error));
        assert_int_equal(hits(f, 1), 0);
        whole[i] ^= 1;
    }
    const off_t sizes[] = {0, 20, (off_t)size - 1, (off_t)size + 1, 1 << 30};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        store(f, 1);
        assert_int_equal(hits(f, 1), 1);
        assert_int_equal(truncate(path_of(f, 1), sizes[i]), 0);
        assert_int_equal(hits(f, 1), 0);
    }
    store(f, 1);
    assert_int_equal(rename(path_of(f, 1), path_of(f, 2)), 0);
    assert_int_equal(hits(f, 2), 0);
}

static void what_others_could_have_written_is_not_used(void **state)
{
    fixture *f = *state;
    store(f, 1);
    assert_int_equal(chmod("new/cache", 01777), 0);
    assert_int_equal(hits(f, 1), 1);
    assert_int_equal(chmod(path_of(f, 1), 0620), 0);
    assert_int_equal(hits(f, 1), 0);
    store(f, 1);
    if (chown(path_of(f, 1), geteuid() + 1, -1) == 0) /* only root may */
        assert_int_equal(hits(f, 1), 0);

    store(f, 1);
    assert_int_equal(rename(path_of(f, 1), "elsewhere"), 0);
    assert_int_equal(symlink("../../../elsewhere", path_of(f, 1)), 0);
    assert_int_equal(hits(f, 1), 0);
    assert_int_equal(mkfifo(path_of(f, 2), 0600), 0);
    assert_int_equal(hits(f, 2), 0);

    store(f, 3);
    assert_int_equal(chmod("new/cache/0", 0777), 0);
    assert_int_equal(hits(f, 3), 0);
    store(f, 4);
    assert_int_equal(files_in_shard(), 3);
}

static void the_longest_unused_entries_make_room(void **state)
{
    fixture *f = *state;
    const uint8_t fitting = (1 << 20) / CACHE_SHARD_COUNT / 4096;
    for (uint8_t i = 0; i < fitting; i++) {
        store(f, i);
        assert_int_equal(utimes(path_of(f, i), (struct timeval[2]){{i, 0}, {i, 0}}), 0);
    }
    assert_true(file_write("new/cache/0/notes", "mine", 4, &f->error));
    assert_int_equal(utimes("new/cache/0/notes", (struct timeval[2]){0}), 0);
    assert_int_equal(hits(f, 0), 1);
    store(f, 100);
    store(f, 101);
    cache_store(&f->cache, key_of(102), arena_alloc(&f->memory, 1, 1 << 20), 1 << 20);
    assert_int_equal(files_in_shard(), fitting + 1);
    for (uint8_t i = 0; i < fitting; i++)
        assert_int_equal(hits(f, i), i != 1 && i != 2);
    assert_int_equal(hits(f, 101), 1);
}

static void expect_children_to_succeed(void)
{
    for (int status; wait(&status) > 0;)
        assert_int_equal(status, 0);
}

/* A limit on the size of files stands in for a full disk. */
static void a_disk_that_takes_nothing_is_harmless(void **state)
{
    fixture *f = *state;
    store(f, 1);
    if (fork() == 0) {
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){0, 0});
        store(f, 2);
        _exit(hits(f, 1) == 1 && hits(f, 2) == 0 ? 0 : 1);
    }
    expect_children_to_succeed();
    assert_int_equal(files_in_shard(), 1);

    assert_int_equal(chmod("new/cache/0", 0500), 0);
    store(f, 2);
    assert_int_equal(hits(f, 1), 1);
    assert_int_equal(hits(f, 2), geteuid() == 0);
    assert_int_equal(chmod("new/cache/0", 0700), 0);

    setenv("TILEWAVE_CACHE", "/dev/null/cache", true);
    assert_true(follow_environment(f));
    store(f, 1);
    assert_int_equal(hits(f, 1), 0);
}

static void processes_at_once_never_see_part_of_an_entry(void **state)
{
    fixture *f = *state;
    for (unsigned child = 0; child < 4; child++) {
        if (fork() != 0)
            continue;
        bool is_wrong = false;
        for (unsigned i = 0; i < 100; i++) {
            store(f, (i + child) % 24);
            is_wrong |= hits(f, i % 24) < 0;
        }
        _exit(is_wrong);
    }
    expect_children_to_succeed();
    store(f, 1);
    assert_int_equal(hits(f, 1), 1);
    assert_in_range(files_in_shard(), 1, (1 << 20) / CACHE_SHARD_COUNT / 4096);
}

static void a_digest_tells_pieces_and_builds_apart(void **state)
{
    (void)state;
    digest first = {0}, second = {0};
    digest_add_text(&first, "ab");
    digest_add_text(&first, "c");
    digest_add_text(&second, "a");
    digest_add_text(&second, "bc");
    assert_false(digest_equal(first, second));
    second = first;
    assert_true(digest_add_build(&second, (uintptr_t)set_up));
    assert_false(digest_equal(first, second));
    assert_false(digest_add_build(&second, (uintptr_t)&first));
}

#define CACHE_TEST(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        CACHE_TEST(variables_choose_the_folder_and_the_limit),
        CACHE_TEST(a_damaged_entry_is_a_miss_and_is_replaced),
        CACHE_TEST(what_others_could_have_written_is_not_used),
        CACHE_TEST(the_longest_unused_entries_make_room),
        CACHE_TEST(a_disk_that_takes_nothing_is_harmless),
        CACHE_TEST(processes_at_once_never_see_part_of_an_entry),
        cmocka_unit_test(a_digest_tells_pieces_and_builds_apart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
