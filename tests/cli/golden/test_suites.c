/* tilewave test, on folders of scenes. */
#include <poll.h>
#include <signal.h>
#include <sys/inotify.h>
#include <sys/stat.h>
#include <unistd.h>

#include "golden/origin.h"
#include "tests/cli/run.h"

#define SMALL "--size", "16x16"

static void write_shader(const char *path, int red, int green)
{
    write_text(path, format("void mainImage(out vec4 c, vec2 p) { c = vec4(%d, %d, p.x, 255) / 255.; }", red,
                            green));
}

static void write_suite(const char *folder, int count, int red)
{
    for (int i = 0; i < count; i++)
        write_shader(format("%s/%03d.frag", folder, i), red, i);
}

static ino_t inode(const char *path)
{
    struct stat info;
    assert_int_equal(stat(path, &info), 0);
    return info.st_ino;
}

static void a_golden_is_missing_then_written_then_guards_its_scene(void **state)
{
    (void)state;
    write_suite("life", 2, 10);
    assert_contains(tilewave(1, "test", "life", SMALL).out,
                    "life/000.frag.golden.png: the golden is missing");
    assert_contains(tilewave(0, "test", "life", SMALL, "--update").out, "2 updated");
    assert_contains(tilewave(0, "test", "life", SMALL).out, "2 passed, 0 failed");

    picture golden = read_picture("life/000.frag.golden.png");
    assert_string_equal(golden_origin_fact(&golden, GOLDEN_SOFTWARE), "Tilewave " TILEWAVE_VERSION);
    assert_string_equal(golden_origin_fact(&golden, GOLDEN_DEVICE), "Tilewave");
    assert_string_equal(golden_origin_fact(&golden, GOLDEN_PROFILE), "portable");
    assert_string_equal(golden_origin_fact(&golden, GOLDEN_SIZE), "16x16");

    write_shader("life/001.frag", 11, 1);
    outcome result = tilewave(1, "test", "life", SMALL, "--junit", "out/junit.xml", "--report", "out/report");
    assert_contains(result.out, "001.frag: 256 of 256 pixels differ; largest error 1");
    assert_contains(tilewave(1, "test", "life", SMALL, "--device", "profile:mali").out,
                    "this golden came from another profile: portable, not mali");
    assert_contains(read_text("out/junit.xml"), "tests=\"2\" failures=\"1\"");
    assert_contains(read_text("out/report/index.html"), "data:image/png");
    tilewave(0, "test", "life", SMALL, "--filter", "000");
    assert_contains(tilewave(2, "test", "life", "--filter", "none").err, "no scene matches");

    ino_t untouched = inode("life/000.frag.golden.png");
    assert_contains(tilewave(0, "test", "life", SMALL, "--update").out, "1 passed, 0 failed, 1 updated");
    assert_int_equal(inode("life/000.frag.golden.png"), untouched);
}

static void broken_scenes_and_goldens_do_not_stop_the_rest(void **state)
{
    (void)state;
    write_suite("broken", 5, 0);
    tilewave(0, "test", "broken", SMALL, "--update");
    tilewave(0, "test", "broken", "--size", "8x8", "--update", "--filter", "002");
    write_text("broken/000.frag", "\nvoid mainImage(out vec4 c, vec2 p) { c = nothing; }");
    assert_int_equal(truncate("broken/001.frag.golden.png", 60), 0);
    assert_int_equal(unlink("broken/003.frag"), 0);

    outcome result = tilewave(1, "test", "broken", SMALL);
    assert_contains(result.err, "broken/000.frag:2: 'nothing'");
    assert_contains(result.err, "broken/001.frag.golden.png: corrupt PNG: the file is cut off");
    assert_contains(result.err, "broken/002.frag.golden.png is 8x8, but the rendered picture is 16x16");
    assert_contains(result.out, "003.frag.golden.png: this golden has no scene");
    assert_contains(result.out, "1 passed, 4 failed");

    ino_t kept = inode("broken/000.frag.golden.png");
    tilewave(1, "test", "broken", SMALL, "--update");
    assert_int_equal(inode("broken/000.frag.golden.png"), kept);
}

static void a_scene_states_its_tolerance_and_ignored_regions(void **state)
{
    (void)state;
    static const struct {
        const char *keys;
        int status;
    } cases[] = {{"", 1},
                 {"\"tolerance\": {\"levels\": 2, \"pixels\": 4},", 0},
                 {"\"tolerance\": {\"levels\": 2, \"pixels\": 3},", 1},
                 {"\"tolerance\": {\"levels\": 2}, \"ignore\": [[0, 6, 2, 2]],", 0},
                 {"\"tolerance\": {\"levels\": 2}, \"ignore\": [[0, 0, 2, 2]],", 1}};
    write_text("loose/a.frag", "void mainImage(out vec4 c, vec2 p) { c = vec4(0); }");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_text("loose/a.scene.json",
                   format("{%s \"version\": 1, \"size\": [8, 8], \"fragment\": \"a.frag\"}", cases[i].keys));
        if (i == 0)
            tilewave(0, "test", "loose", "--update");
        write_text("loose/a.frag",
                   "void mainImage(out vec4 c, vec2 p) { c = vec4(max(p.x, p.y) < 2. ? 1. : 2. / 255.); }");
        tilewave(cases[i].status, "test", "loose");
    }
}

static void the_parts_of_scenes_are_not_scenes(void **state)
{
    (void)state;
    write_text("parts/deep/a.scene.json",
               "{\"fragment\": \"..\\/used.frag\", \"mesh\": \"b.glb\", \"x\": \"both.frag\",,");
    write_text("parts/library.glsl", "float f() { return 1.; } // not main()");
    static const char *const others[] = {
        "used.frag", "deep/b.glb", "deep/both.frag", "deep/both.frag.golden.png",
        "bare.glsl", "c.gltf",     "d.vert"};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        write_shader(format("parts/%s", others[i]), 0, 0);
    assert_string_equal(tilewave(0, "test", "parts", "--list").out,
                        "bare.glsl\nc.gltf\ndeep/a.scene.json\ndeep/both.frag\n");
    write_text("empty/notes.txt", "");
    assert_contains(tilewave(2, "test", "empty").err, "empty: holds no scene");
}

static void shards_together_run_each_scene_once(void **state)
{
    (void)state;
    write_suite("shards", 7, 0);
    const char *all = "";
    for (int shard = 1; shard <= 3; shard++)
        all = format("%s%s", all,
                     tilewave(0, "test", "shards", SMALL, "--update", "--shard", format("%d/3", shard)).out);
    for (int i = 0; i < 7; i++) {
        const char *line = format(" %03d.frag", i);
        assert_contains(all, line);
        assert_null(strstr(strstr(all, line) + 1, line));
    }
    assert_contains(tilewave(0, "test", "shards", SMALL, "--shard", "9/9").out, "0 passed, 0 failed");
    assert_contains(tilewave(2, "test", "shards", "--shard", "0/3").err, "from 1 to N");
}

static void memory_stays_flat_over_200_scenes(void **state)
{
    (void)state;
#ifdef __SANITIZE_ADDRESS__
    skip(); /* the sanitizer holds freed memory back */
#endif
    write_suite("many", 200, 0);
    outcome few = tilewave(0, "test", "many", "--size", "128x128", "--update", "--shard", "1/10");
    outcome all = tilewave(0, "test", "many", "--size", "128x128", "--update");
    assert_contains(all.out, "20 passed, 0 failed, 180 updated");
    print_message("peak memory: %ld KiB for 20 scenes, %ld KiB for 200\n", few.peak_kib, all.peak_kib);
    /* Keeping one picture of each scene would take 11 MiB. */
    assert_true(all.peak_kib - few.peak_kib < 4096);
}

static void a_kill_during_update_leaves_each_golden_old_or_new(void **state)
{
    (void)state;
    enum {
        SCENES = 8
    };
    write_suite("killed", SCENES, 0);
    tilewave(0, "test", "killed", SMALL, "--update");
    write_suite("killed", SCENES, 255);
    /* Each kill comes as soon as a file in the folder is created or written to. */
    for (int round = 0; round < 4; round++) {
        int watch = inotify_init1(IN_CLOEXEC);
        assert_true(inotify_add_watch(watch, "killed", round % 2 ? IN_MODIFY : IN_CREATE | IN_MODIFY) >= 0);
        pid_t pid = run_start("update", WORDS(TILEWAVE, "test", "killed", SMALL, "--update"));
        struct pollfd change = {.fd = watch, .events = POLLIN};
        assert_int_equal(poll(&change, 1, 120000), 1);
        kill(pid, SIGKILL);
        bool finished = run_wait("update", pid).status == 0;
        close(watch);
        for (int i = 0; i < SCENES; i++) {
            picture golden = read_picture(format("killed/%03d.frag.golden.png", i));
            assert_true(pixel_is(&golden, 0, 15, i << 8) || pixel_is(&golden, 0, 15, 0xff0000 | i << 8));
        }
        picture last = read_picture(format("killed/%03d.frag.golden.png", SCENES - 1));
        if (finished || last.pixels[0])
            break;
    }
    tilewave(0, "test", "killed", SMALL, "--update");
    assert_contains(tilewave(0, "test", "killed", SMALL).out, "8 passed");
}

static void a_golden_keeps_its_size_time_and_samples(void **state)
{
    (void)state;
    write_fill("kept/bare.frag", "vec4(iTime, 0, 0, 1)");
    write_fill("kept/part.frag", "vec4(iTime, 0, 0, 1)");
    write_text("kept/a.scene.json", "{\"version\": 1, \"fragment\": \"part.frag\"}");
    tilewave(0, "test", "kept", "--size", "32x18", "--time", "0.4", "--samples", "4", "--update");
    assert_contains(tilewave(0, "test", "kept").out, "2 passed");

    write_fill("kept/bare.frag", "vec4(iTime, 1, 0, 1)");
    write_fill("kept/part.frag", "vec4(iTime, 1, 0, 1)");
    assert_contains(tilewave(0, "test", "kept", "--update").out, "2 updated");
    static const char *const goldens[] = {"kept/bare.frag.golden.png", "kept/a.scene.json.golden.png"};
    for (size_t i = 0; i < COUNT_OF(goldens); i++) {
        picture golden = read_picture(goldens[i]);
        assert_string_equal(golden_origin_fact(&golden, GOLDEN_SIZE), "32x18");
        assert_string_equal(golden_origin_fact(&golden, GOLDEN_SAMPLES), "4");
        assert_pixel(&golden, 0, 0, 0x66ff00);
    }

    assert_contains(tilewave(1, "test", "kept", "--time", "0").out, "0 passed");
    write_text("kept/a.scene.json", "{\"version\": 1, \"fragment\": \"part.frag\", \"time\": 0}");
    assert_contains(tilewave(1, "test", "kept").out, "another time: 0.4, not 0");
    write_text("kept/a.scene.json", "{\"version\": 1, \"fragment\": \"part.frag\", \"size\": [8, 8]}");
    assert_contains(tilewave(1, "test", "kept").err, "is 32x18, but the rendered picture is 8x8");
}

static void a_golden_without_its_scene_fails_until_it_is_pruned(void **state)
{
    (void)state;
    write_suite("gone", 4, 0);
    write_text("gone/logo.golden.png", "not the golden of any kind of scene");
    tilewave(0, "test", "gone", SMALL, "--update");
    for (int i = 1; i < 4; i++)
        assert_int_equal(unlink(format("gone/%03d.frag", i)), 0);
    assert_contains(tilewave(1, "test", "gone", "--update", "--junit", "gone.xml").out, "1 passed, 3 failed");
    assert_contains(read_text("gone.xml"), "failures=\"3\"");
    tilewave(1, "test", "gone", "--shard", "1/2");
    tilewave(0, "test", "gone", "--filter", "000", "--prune");

    assert_contains(tilewave(0, "test", "gone", "--filter", "*1.frag", "--prune").out, "0 failed, 1 pruned");
    tilewave(1, "test", "gone/002.frag");
    assert_contains(tilewave(0, "test", "gone/002.frag", "--prune").out, "pruned  002.frag.golden.png");
    assert_contains(tilewave(2, "test", "gone/002.frag").err, "No such file");
    assert_true(exists("gone/000.frag.golden.png") && exists("gone/003.frag.golden.png"));

    assert_int_equal(unlink("gone/000.frag"), 0);
    tilewave(1, "test", "gone");
    assert_contains(tilewave(0, "test", "gone", "--prune").out, "2 pruned");
    assert_string_equal(run(WORDS("ls", "gone")).out, "logo.golden.png\n");
}

static void a_new_model_is_added_by_naming_it(void **state)
{
    (void)state;
    write_suite("models", 1, 0);
    write_text("models/new.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    write_text("models/new.stl", "");
    outcome result = tilewave(0, "test", "models", SMALL, "--update");
    assert_contains(result.err, "tilewave test 'models/new.obj' --update");
    assert_contains(result.err, "tilewave test 'models/new.stl' --update");
    result = run(WORDS(TILEWAVE, "test", "models/new.obj", SMALL, "--update"));
    if (strstr(result.err, "needs the assimp library"))
        skip();
    assert_contains(result.out, "0 passed, 0 failed, 1 updated");
    assert_contains(tilewave(0, "test", "models").out, "2 passed");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_golden_is_missing_then_written_then_guards_its_scene),
        cmocka_unit_test(broken_scenes_and_goldens_do_not_stop_the_rest),
        cmocka_unit_test(a_scene_states_its_tolerance_and_ignored_regions),
        cmocka_unit_test(the_parts_of_scenes_are_not_scenes),
        cmocka_unit_test(shards_together_run_each_scene_once),
        cmocka_unit_test(memory_stays_flat_over_200_scenes),
        cmocka_unit_test(a_kill_during_update_leaves_each_golden_old_or_new),
        cmocka_unit_test(a_golden_keeps_its_size_time_and_samples),
        cmocka_unit_test(a_golden_without_its_scene_fails_until_it_is_pruned),
        cmocka_unit_test(a_new_model_is_added_by_naming_it),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
