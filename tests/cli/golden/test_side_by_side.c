/* tilewave test on several threads judges scenes in worker processes. Nothing but its speed may show that. */
#include <errno.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/os/cgroup.h"
#include "base/os/limit.h"
#include "tests/cli/run.h"

enum {
    SCENES = 12
};

static const char endless[] = "void mainImage(out vec4 c, vec2 p) { while (p.x > 0.) c += 1.; }";

/* A process that outlives the command becomes our child. */
static int set_up(void **state)
{
    return prctl(PR_SET_CHILD_SUBREAPER, 1) || scratch_enter(state);
}

/* Waits until they have all ended. */
static int count_orphans(void)
{
    int count = 0;
    while (wait(NULL) > 0)
        count++;
    assert_int_equal(errno, ECHILD);
    return count;
}

static void write_suite(const char *folder)
{
    require_tilewave();
    if (limit_memory_left() != UINT64_MAX || cgroup_memory_limit("") < (uint64_t)2 << 30)
        skip(); /* the command would start no workers */
    for (int i = 0; i < SCENES; i++)
        write_fill(format("%s/%02d.frag", folder, i), format("vec4(%d, 0, 0, 255) / 255.", 20 * i));
}

static void each_golden_gets_its_own_scenes_picture(void **state)
{
    (void)state;
    write_suite("own");
    /* Scene 5 has a large frame, which workers leave to the command. */
    for (int i = 0; i < SCENES; i++) {
        write_text(format("own/%02d.scene.json", i),
                   format("{\"version\": 1, \"size\": [%d, %d], \"fragment\": \"%02d.frag\"}",
                          i == 5 ? 1300 : 8 + i, i == 5 ? 720 : 8, i));
    }
    assert_contains(tilewave(0, "test", "own", "--update", "--threads", "4").out, "12 updated");
    for (int i = 0; i < SCENES; i++) {
        picture golden = read_picture(format("own/%02d.scene.json.golden.png", i));
        assert_int_equal(golden.width, i == 5 ? 1300 : 8 + i);
        assert_pixel(&golden, 7, 7, 20 * i << 16);
    }
    assert_int_equal(count_orphans(), 0);
}

static outcome run_mixed(const char *threads, const char *option)
{
    return run_expecting(1, WORDS("TILEWAVE_TIMEOUT=0.1", TILEWAVE, "test", "mixed", "--size", "16x16",
                                  "--report", "report", "--threads", threads, option));
}

static void the_output_is_that_of_one_thread(void **state)
{
    (void)state;
    write_suite("mixed");
    tilewave(0, "test", "mixed", "--size", "16x16", "--update");
    write_fill("mixed/01.frag", "nothing");
    write_fill("mixed/02.frag", "vec4(p.x / 16.)");
    write_text("mixed/03.frag", endless);
    write_text("mixed/04.frag",
               "uniform float unset;\nvoid mainImage(out vec4 c, vec2 p) { c = vec4(unset); }");
    assert_int_equal(truncate("mixed/06.frag.golden.png", 60), 0);
    assert_int_equal(unlink("mixed/07.frag.golden.png"), 0);
    assert_int_equal(unlink("mixed/08.frag"), 0);

    static const char *const options[] = {NULL, "--json"};
    for (size_t i = 0; i < COUNT_OF(options); i++) {
        outcome serial = run_mixed("1", options[i]);
        const char *report = read_text("report/index.html");
        assert_contains(serial.err, "04.frag: warning");
        assert_contains(serial.err, "03.frag:1: this loop");
        outcome parallel = run_mixed("3", options[i]);
        assert_string_equal(parallel.out, serial.out);
        assert_string_equal(parallel.err, serial.err);
        assert_string_equal(read_text("report/index.html"), report);
    }
    assert_int_equal(count_orphans(), 0);
}

static void workers_end_with_a_command_that_is_killed(void **state)
{
    (void)state;
    write_suite("killed");
    write_text("killed/01.frag", endless);
    pid_t pid = run_start("killed", WORDS("TILEWAVE_TIMEOUT=", TILEWAVE, "test", "killed", "--size", "16x16",
                                          "--threads", "2"));
    while (!*read_text("killed.out") && !*read_text("killed.err"))
        usleep(10 * 1000);
    kill(pid, SIGKILL);
    assert_int_equal(run_wait("killed", pid).status, 128 + SIGKILL);
    assert_true(count_orphans() >= 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_golden_gets_its_own_scenes_picture),
        cmocka_unit_test(the_output_is_that_of_one_thread),
        cmocka_unit_test(workers_end_with_a_command_that_is_killed),
    };
    return cmocka_run_group_tests(tests, set_up, scratch_leave);
}
