/* A shader or a scene past a limit gets one message, and an ordinary one needs less than 2 GB. */
#include <sys/stat.h>
#include <unistd.h>

#include "base/text.h"
#include "tests/cli/refusal.h"
#include "tests/cli/run.h"

#define MAIN_IMAGE(body) "void mainImage(out vec4 c, in vec2 p) { " body " }\n"
#define CAPPED(...) WORDS("sh", "-c", "ulimit -v 2000000 && exec \"$@\"", "sh", TILEWAVE, __VA_ARGS__)

/* In the pattern, ^ is the number of the copy, from 1, and @ is the number before. */
static const char *repeat(const char *pattern, unsigned count)
{
    text_buffer text = {0};
    for (unsigned i = 1; i <= count; i++) {
        for (const char *at = pattern; *at; at++) {
            if (*at == '^' || *at == '@')
                text_print(scratch_memory(), &text, "%u", i - (*at == '@'));
            else
                text_append(scratch_memory(), &text, at, 1);
        }
    }
    return text.data;
}

static void expect_refusal(const char *text, const char *message)
{
    write_text("s.frag", text);
    expect_load_error("s.frag", NULL, message);
}

static void includes_have_limits(void **state)
{
    (void)state;
    expect_refusal("\n#include \"s.frag\"", "s.frag:2: '#include' : 's.frag' includes itself");
    for (unsigned i = 0; i < 70; i++)
        write_text(format("%u.glsl", i), repeat(format("#include \"%u.glsl\"\n", i + 1), 2));
    write_text("70.glsl", "");
    expect_refusal("#include \"0.glsl\"",
                   "63.glsl:1: '#include' : includes are nested more than the limit of 64 deep");
    expect_refusal("#include \"30.glsl\"",
                   "68.glsl:1: '#include' : files are included more than the limit of 10000 times");
    write_text("long.glsl", format("/* %0*d */", 1 << 20, 0));
    expect_refusal(repeat("#include \"long.glsl\"\n", 20),
                   "s.frag:16: '#include' : the included text passes the limit of 16 MiB");
}

static void macros_have_limits(void **state)
{
    (void)state;
    const char *doubling = repeat("#define M^ M@ M@\n", 50);
    expect_refusal(format("#define M0 a%0500d\n%sM13", 0, doubling),
                   "s.frag: the shader is too large: its includes and macros expand past the limit of 2 MiB");
    expect_refusal(format("#define M0\n%sM50", doubling),
                   "s.frag: the shader is too large: expanding its macros passes the limit");
}

static void nesting_has_limits(void **state)
{
    (void)state;
    expect_refusal(format("\nfloat x = %s", repeat("(", 1001)),
                   "s.frag:2: brackets are nested more than the limit of 1000 deep");
    expect_refusal(format("float x = %s1.;", repeat("- ", 20000)),
                   "s.frag:1: statements or expressions are nested too deeply");
    write_text("deep.scene.json", repeat("[", 3000));
    expect_load_error("deep.scene.json", NULL, "deep.scene.json:1: not valid JSON: maximum parsing depth");
}

static void only_files_of_a_sane_size_are_read(void **state)
{
    (void)state;
    assert_int_equal(
        mkfifo("pipe.frag", 0600) | mkdir("folder.json", 0700) | symlink("/dev/zero", "zero.scene.json"), 0);
    expect_load_error("pipe.frag", NULL, "pipe.frag: not a regular file, but a device or a pipe");
    expect_load_error("folder.json", NULL, "folder.json: not a regular file, but a folder");
    expect_load_error("zero.scene.json", NULL, "zero.scene.json: not a regular file, but a device or a pipe");
    write_text("huge.frag", "");
    assert_int_equal(truncate("huge.frag", TEXT_MAX_SIZE + 1), 0);
    expect_load_error("huge.frag", NULL,
                      "huge.frag: the file is too large: 16777217 bytes (the limit is 16 MiB)");
    expect_refusal(format("// %0*d", 2 << 20, 0),
                   "s.frag: the shader is too large: 2097155 bytes (the limit is 2 MiB)");
}

static void memory_and_disk_run_out_with_a_message(void **state)
{
    (void)state;
    require_tilewave();
    if (run(CAPPED("--version")).status != 0)
        skip(); /* a sanitizer reserves more than the cap */
    write_text("s.frag", MAIN_IMAGE("c = vec4(p, 1, 1);"));
    run_expecting(0, CAPPED("render", "s.frag", "--size", "1x1", "-o", "out.png"));
    assert_contains(
        run_expecting(2, CAPPED("render", "s.frag", "--size", "16384x16384", "-o", "out.png")).err, "memory");
    assert_string_equal(run_expecting(2, CAPPED("render", "s.frag", "--size", "1x1", "-o", "/dev/full")).err,
                        "/dev/full: cannot write: No space left on device\n");

    write_text("array.frag", "\n" MAIN_IMAGE("float a[1000000000]; a[int(p.x)] = 1.; c.x = a[int(p.y)];"));
    const char *message = run_expecting(2, CAPPED("render", "array.frag", "-o", "out.png")).err;
    assert_contains(message, "array.frag:2: ");
    assert_contains(message, "more than the limit of 131072 components");

    write_text("tree.frag",
               format("float f0(float x) { return sin(tan(exp(atan(pow(x, x))))); }\n%s" MAIN_IMAGE(
                          "c.x = f12(p.x);"),
                      repeat("float f^(float x) { return f@(f@(x)); }\n", 12)));
    assert_contains(run_expecting(2, CAPPED("render", "tree.frag", "-o", "out.png")).err,
                    "the shader has more than 400000 instructions");
    picture kept = read_picture("out.png");
    assert_pixel(&kept, 0, 0, 0x8080ff);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(includes_have_limits),
        cmocka_unit_test(macros_have_limits),
        cmocka_unit_test(nesting_has_limits),
        cmocka_unit_test(only_files_of_a_sane_size_are_read),
        cmocka_unit_test(memory_and_disk_run_out_with_a_message),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
