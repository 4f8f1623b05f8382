/* Under a limit on address space the command draws its picture or says what it lacks. It never crashes. */
#include "tests/cli/run.h"

static outcome render_within(unsigned mib, const char *threads)
{
    return run(WORDS(threads, "sh", "-c", format("ulimit -v %u && exec \"$0\" \"$@\"", mib << 10), TILEWAVE,
                     "render", "plain.frag", "--size", "1024x1024", "-o", "plain.png"));
}

static void every_limit_ends_in_a_picture_or_a_message(void **state)
{
    (void)state;
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
    skip(); /* the sanitizers reserve terabytes */
#endif
    require_tilewave();
    write_text("plain.frag", "void mainImage(out vec4 color, vec2 p) { color = vec4(0.5); }\n");
    unsigned refusals = 0;
    for (unsigned mib = 96; mib < 2048; mib += 40) {
        outcome result = render_within(mib, "TILEWAVE_THREADS=2");
        if (result.status == 0)
            break;
        if (result.status != 2 || !*result.err)
            fail_msg("status %d within %u MiB: %s", result.status, mib, result.err);
        refusals++;
    }
    assert_true(refusals > 0);
    assert_int_equal(render_within(2048, "TILEWAVE_THREADS=").status, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_limit_ends_in_a_picture_or_a_message)};
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
