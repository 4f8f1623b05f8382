/* No output replaces an input, and no file gets a format that its name denies. */
#include <unistd.h>

#include "base/os/file.h"
#include "tests/cli/run.h"

#define SMALL "--size", "8x8"
#define KEEPS(path, ...) expect_kept(path, WORDS(TILEWAVE, __VA_ARGS__))

static void expect_kept(const char *path, const char *const *words)
{
    assert_true(exists(path));
    uint64_t before = file_hash(path);
    assert_contains(run_expecting(2, words).err, "so it cannot be the output");
    assert_int_equal(file_hash(path), before);
}

static void write_picture(const char *path)
{
    write_fill("plain.frag", "vec4(p / 8., 1, 1)");
    tilewave(0, "render", "plain.frag", SMALL, "-o", path);
}

static void write_textured_scene(const char *folder, const char *texture)
{
    write_text(format("%s/part.glsl", folder), "vec4 look(vec2 p) { return texture(iChannel0, p); }");
    write_text(format("%s/look.frag", folder),
               "#include \"part.glsl\"\nvoid mainImage(out vec4 c, vec2 p) { c = look(p); }");
    write_text(format("%s/z.scene.json", folder),
               format("{\"version\": 1, \"fragment\": \"look.frag\", \"textures\": {\"iChannel0\": \"%s\"}}",
                      texture));
    write_picture(format("%s/%s", folder, texture));
}

static void compile_and_run_keep_their_inputs(void **state)
{
    (void)state;
    write_text("step.glsl", "const uint one = 1;");
    write_text("a.comp", "#version 450\n#include \"step.glsl\"\n"
                         "layout(binding = 0) buffer B { uint n; };\nvoid main() { n += one; }");
    write_bytes("in.bin", "\0\0\0", 4);
    assert_true(symlink("step.glsl", "soft") == 0 && link("step.glsl", "hard") == 0);
    static const char *const spellings[] = {"step.glsl", "./step.glsl", "soft", "hard"};
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        KEEPS("step.glsl", "compile", "a.comp", "-o", spellings[i]);
    KEEPS("step.glsl", "run", "a.comp", "--buffer", "0=in.bin", "--out", "0=step.glsl");
    KEEPS("in.bin", "run", "a.comp", "--buffer=0=in.bin", "--buffer=1=in.bin", "--out=0=in.bin");
    KEEPS("in.bin", "check", "a.comp", "--buffer=0=in.bin", "--buffer=1=in.bin", "--out=1=in.bin");
    tilewave(0, "run", "a.comp", "--buffer=0=in.bin", "--out=0=in.bin");
    assert_contains(
        tilewave(2, "run", "a.comp", "--buffer=0=in.bin", "--buffer=1=in.bin", "--out=0=x", "--out=1=./x")
            .err,
        "two outputs");

    tilewave(0, "profiles", "mali", "-o", "phone.json");
    KEEPS("phone.json", "profiles", "phone.json", "-o", "phone.json");
    KEEPS("phone.json", "compile", "a.comp", "--profile", "phone.json", "-o", "phone.json");
    expect_kept("phone.json", WORDS("TILEWAVE_PROFILE=phone.json", TILEWAVE, "run", "a.comp",
                                    "--buffer=0=in.bin", "--out=0=phone.json"));
}

static void results_keep_all_that_a_suite_reads(void **state)
{
    (void)state;
    write_textured_scene("suite", "stone.png");
    tilewave(0, "test", "suite", SMALL, "--update");
    tilewave(0, "capture", "suite", SMALL, "-o", "saved");
    static const char *const parts[] = {"suite/z.scene.json", "suite/look.frag", "suite/part.glsl",
                                        "suite/stone.png"};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        KEEPS(parts[i], "test", "suite", "--junit", parts[i]);
        KEEPS(parts[i], "compare", "suite", "--against", "saved", "--junit", format("new/../%s", parts[i]));
    }
    KEEPS("suite/z.scene.json.golden.png", "test", "suite", "--junit", "suite/z.scene.json.golden.png");
    KEEPS("saved/capture.json", "compare", "suite", "--against", "saved", "--junit", "saved/capture.json");
    KEEPS("saved/z.scene.json.png", "compare", "suite", "--against", "saved", "--junit",
          "saved/z.scene.json.png");
    assert_int_equal(symlink("suite/part.glsl", "index.html"), 0);
    KEEPS("suite/part.glsl", "test", "suite", "--report", ".");
    assert_contains(tilewave(2, "test", "suite", "--report", "out", "--junit", "out/index.html").err,
                    "two outputs");
}

static void one_scenes_picture_does_not_replace_a_later_ones_texture(void **state)
{
    (void)state;
    write_fill("update/a.frag", "vec4(1)");
    write_textured_scene("update", "a.frag.golden.png");
    KEEPS("update/a.frag.golden.png", "test", "update", SMALL, "--update");
    assert_int_equal(unlink("update/a.frag"), 0);
    KEEPS("update/a.frag.golden.png", "test", "update", SMALL, "--prune");

    write_fill("inside/a.frag", "vec4(1)");
    write_textured_scene("inside", "a.frag.png");
    KEEPS("inside/a.frag.png", "capture", "inside", SMALL, "-o", "inside");
}

static void diff_keeps_the_pictures_that_it_compares(void **state)
{
    (void)state;
    write_text("left/deep/notes.txt", "");
    write_text("right/notes.txt", "");
    static const char *const pictures[] = {"left/a.png", "right/a.png", "left/deep/a.png"};
    for (size_t i = 0; i < COUNT_OF(pictures); i++)
        write_picture(pictures[i]);
    KEEPS("left/a.png", "diff", "left/a.png", "right/a.png", "--junit", "left/a.png");
    KEEPS("right/a.png", "diff", "left", "right", "--junit", "right/a.png");
    KEEPS("left/deep/a.png", "diff", "left", "right", "-o", "left/deep");
}

static void a_picture_is_not_written_under_another_formats_name(void **state)
{
    (void)state;
    write_picture("upper.PNG");
    write_picture("/dev/null");
    static const char *const names[] = {"x.avi", "x.tiff", "x.png.bmp"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        assert_contains(tilewave(2, "render", "plain.frag", "-o", names[i]).err, "must end in .png");
        assert_contains(tilewave(2, "diff", "upper.PNG", "upper.PNG", "-o", names[i]).err,
                        "must end in .png");
        assert_false(exists(names[i]));
    }
    assert_contains(tilewave(2, "render", "plain.frag", "--frames", "0:1", "-o", "%d.bmp").err,
                    "must end in .png");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(compile_and_run_keep_their_inputs),
        cmocka_unit_test(results_keep_all_that_a_suite_reads),
        cmocka_unit_test(one_scenes_picture_does_not_replace_a_later_ones_texture),
        cmocka_unit_test(diff_keeps_the_pictures_that_it_compares),
        cmocka_unit_test(a_picture_is_not_written_under_another_formats_name),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
