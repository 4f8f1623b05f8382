/* Listing, filtering and sharding the files of a suite. */
#include <unistd.h>

#include "base/os/file.h"
#include "golden/suite.h"
#include "tests/golden/fixture.h"

enum {
    SCENES = 23
};

static void files_are_listed_in_order_without_hidden_ones_or_loops(void **state)
{
    fixture *f = *state;
    tw_error error;
    assert_true(file_make_folder(fixture_path(f, "b/.git"), &error));
    static const char *const files[] = {"a.frag", "b/z.glb", "c d.frag", ".hidden.frag", "b/.git/x.frag"};
    for (size_t i = COUNT_OF(files); i-- > 0;)
        assert_true(file_write(fixture_path(f, files[i]), "", 0, &error));
    assert_int_equal(symlink("..", fixture_path(f, "b/loop")), 0);

    const char *spellings[] = {f->folder, fixture_path(f, ""), fixture_path(f, "/"), fixture_path(f, "b/..")};
    for (size_t s = 0; s < COUNT_OF(spellings); s++) {
        golden_names names = {0};
        assert_true(golden_list_files(&f->memory, spellings[s], &names, &error));
        assert_int_equal(names.count, 3);
        for (size_t i = 0; i < 3; i++)
            assert_string_equal(names.data[i], files[i]);
    }
    assert_false(golden_list_files(&f->memory, fixture_path(f, "none"), &(golden_names){0}, &error));
    assert_contains(error.text, "none: cannot read");
    assert_false(golden_list_files(&f->memory, fixture_path(f, "a.frag"), &(golden_names){0}, &error));
    assert_contains(error.text, "a.frag: not a folder");
}

static golden_names select_scenes(fixture *f, const golden_selection *selection)
{
    golden_names names = {0};
    for (int i = 0; i < SCENES; i++) {
        const char *name = arena_printf(&f->memory, "%c.%s", 'a' + i, i % 2 ? "glb" : "frag");
        if (golden_passes_filters(name, &selection->filters) && golden_is_in_shard(selection, i))
            assert_true(array_push(&f->memory, &names, name));
    }
    return names;
}

static void shards_together_cover_each_scene_once(void **state)
{
    for (unsigned count = 1; count <= SCENES + 2; count++) {
        int runs[SCENES] = {0};
        for (unsigned shard = 1; shard <= count; shard++) {
            golden_names names =
                select_scenes(*state, &(golden_selection){.shard = shard, .shard_count = count});
            assert_in_range(names.count, SCENES / count, SCENES / count + 1);
            array_foreach (name, &names)
                runs[**name - 'a']++;
        }
        for (int i = 0; i < SCENES; i++)
            assert_int_equal(runs[i], 1);
    }
}

static void filters_take_parts_and_wildcards(void **state)
{
    const char *filters[] = {"glb", "[a-c].*"};
    assert_int_equal(select_scenes(*state, &(golden_selection){.filters = {filters, 1, 1}}).count, 11);
    assert_int_equal(select_scenes(*state, &(golden_selection){.filters = {filters, 2, 2}}).count, 13);
}

static void a_shard_is_i_of_n_from_one(void **state)
{
    (void)state;
    golden_selection selection;
    tw_error error;
    assert_true(golden_parse_shard("2/3", &selection, &error));
    assert_true(selection.shard == 2 && selection.shard_count == 3);
    static const char *const bad[] = {"0/3", "4/3", "1/0", "1", "-1/2", "1/2x", "", "1/99999999999"};
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        assert_false(golden_parse_shard(bad[i], &selection, &error));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        fixture_test(files_are_listed_in_order_without_hidden_ones_or_loops),
        fixture_test(shards_together_cover_each_scene_once),
        fixture_test(filters_take_parts_and_wildcards),
        cmocka_unit_test(a_shard_is_i_of_n_from_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
