/* What a parent can hand down: a limit on the size of files, an ignored SIGCHLD, and a process id that others
 * have too. */
#include "tests/cli/run.h"

/* The limit is in blocks of 512 bytes, and leaves room for a message. */
#define LIMITED(...) WORDS("sh", "-c", "ulimit -f 1 && exec \"$@\"", "sh", __VA_ARGS__)
#define IGNORING(...) WORDS("env", "--ignore-signal=CHLD", __VA_ARGS__)

static const char noise[] = "vec4(fract(p.xyx * p.yxx * 0.618), pow(fract(p.x * p.y * 0.618) - 0.5, 0.5))";
static const char kernel[] =
    "#version 450\nlayout(binding = 0) buffer B { float x; };\nvoid main() { x = sqrt(x - 1.); }";

static void a_limit_on_file_size_gives_a_message_and_no_file(void **state)
{
    (void)state;
    write_fill("limited/a.frag", noise);
    write_text("a.comp", kernel);
    write_bytes("in.bin", (char[1024]){0}, 1024);
    static const char *const commands[][5] = {
        {"render", "limited/a.frag", "--size=64x64", "-olimited/out.png"},
        {"render", "limited/a.frag", "--size=64x64", "-o-"},
        {"compile", "limited/a.frag", "--emit=asm", "-olimited/out.s"},
        {"compile", "limited/a.frag", "--emit=asm"},
        {"run", "a.comp", "--buffer=0=in.bin", "--out=0=limited/out.bin"},
        {"profiles", "mali", "-olimited/out.json"},
        {"check", "limited/a.frag", "--size=128x128"}};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        const char *const *words = commands[i];
        assert_contains(run_expecting(2, LIMITED(TILEWAVE, words[0], words[1], words[2], words[3])).err,
                        "File too large");
    }
    assert_contains(run_expecting(1, LIMITED(TILEWAVE, "test", "limited", "--size=64x64", "--update")).err,
                    "File too large");
    assert_string_equal(run(WORDS("ls", "-A", "limited")).out, "a.frag\n");
}

static void children_are_waited_for_under_a_parent_that_ignores_them(void **state)
{
    (void)state;
    if (run(IGNORING("true")).status != 0)
        skip();
    write_fill("a.frag", noise);
    write_text("a.comp", kernel);
    write_bytes("in.bin", (char[4]){0}, 4);
    assert_contains(run_expecting(1, IGNORING(TILEWAVE, "check", "a.comp", "--buffer", "0=in.bin")).out,
                    "[domain]");
    assert_contains(run_expecting(1, IGNORING(TILEWAVE, "check", "a.frag", "--size=8x8")).out, "[domain]");
    assert_contains(run_expecting(0, IGNORING(TILEWAVE, "bench", "a.frag", "--size=8x8", "--rounds=1")).out,
                    "a.frag");

    /* Without ptxas, both give the same refusal. */
    outcome plain =
        run(WORDS(TILEWAVE, "compile", "a.comp", "--target=sm_90", "--emit=obj", "-o", "a.cubin"));
    outcome ignoring =
        run(IGNORING(TILEWAVE, "compile", "a.comp", "--target=sm_90", "--emit=obj", "-o", "a.cubin"));
    assert_int_equal(ignoring.status, plain.status);
    assert_string_equal(ignoring.err, plain.err);
}

static void shards_with_one_process_id_write_their_own_goldens(void **state)
{
    (void)state;
    enum {
        SCENES = 24
    };
    if (run(WORDS("unshare", "-rpf", "true")).status != 0)
        skip();
    for (int i = 0; i < SCENES; i++)
        write_fill(format("shared/%d.frag", i), format("vec4(%d, 0, 0, 255) / 255.", 10 * i));
    pid_t shards[2];
    for (int i = 0; i < 2; i++)
        shards[i] = run_start(format("shard%d", i),
                              WORDS("ASAN_OPTIONS=detect_leaks=0", "unshare", "-rpf", TILEWAVE, "test",
                                    "shared", "--size=8x8", "--update", format("--shard=%d/2", i + 1)));
    for (int i = 0; i < 2; i++)
        assert_int_equal(run_wait(format("shard%d", i), shards[i]).status, 0);
    for (int i = 0; i < SCENES; i++) {
        picture golden = read_picture(format("shared/%d.frag.golden.png", i));
        assert_pixel(&golden, 0, 0, 10 * i << 16);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_limit_on_file_size_gives_a_message_and_no_file),
        cmocka_unit_test(children_are_waited_for_under_a_parent_that_ignores_them),
        cmocka_unit_test(shards_with_one_process_id_write_their_own_goldens),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
