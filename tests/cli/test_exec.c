/* tilewave exec: its caller must get what the program would have given, and a word if Tilewave went unused.
 */
#include <glob.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/cli/run.h"

#define UNUSED "never used Tilewave"
#define RENDER TILEWAVE, "render", "white.frag", "--size", "4x4", "-o", "white.png"

static void passes_on_the_driver_the_arguments_and_the_status(void **state)
{
    (void)state;
    require_tilewave();
    outcome result =
        tilewave(7, "exec", "--threads", "3", "--profile", "portable", "--", "sh", "-c",
                 "echo $VK_ICD_FILENAMES $TILEWAVE_THREADS $TILEWAVE_PROFILE $TILEWAVE_ALLOW_WGPU $0; exit 7",
                 "--help");
    assert_contains(result.out, "/tilewave_icd.json 3 portable 1 --help\n");
    outcome missing = tilewave(2, "exec", "./gone");
    assert_contains(missing.err, "./gone: cannot run");
    assert_null(strstr(missing.err, UNUSED));
}

static void tells_when_no_device_was_created(void **state)
{
    (void)state;
    require_tilewave();
    write_text("white.frag", "void mainImage(out vec4 color, in vec2 p) { color = vec4(1); }");
    const char *here = format("TMPDIR=%s", getcwd((char[4096]){0}, 4096));
    assert_contains(run_expecting(0, WORDS(here, TILEWAVE, "exec", "true")).err, "true " UNUSED);
    assert_string_equal(run_expecting(0, WORDS(here, TILEWAVE, "exec", RENDER)).err, "");
    assert_string_equal(tilewave(0, "exec", "sh", "-c", "\"$@\"; true", "sh", RENDER).err, "");
    assert_string_equal(tilewave(0, "exec", TILEWAVE, "exec", RENDER).err, "");
    assert_contains(tilewave(0, "exec", RENDER, "--device", require_lavapipe()).err, UNUSED);
    assert_int_equal(glob("tilewave-*", 0, NULL, &(glob_t){0}), GLOB_NOMATCH);
}

static void wait_for_output(const char *text)
{
    for (unsigned tries = 0; !strstr(read_text("shell.out"), text); tries++) {
        assert_true(tries < 6000);
        usleep(10000);
    }
}

static void dies_of_the_programs_signal(void **state)
{
    (void)state;
    require_tilewave();
    pid_t pid = run_start("shell", WORDS(TILEWAVE, "exec", "sh", "-c", "echo ready; exec sleep 600"));
    wait_for_output("ready");
    kill(pid, SIGTERM);
    int status;
    assert_int_equal(waitpid(pid, &status, 0), pid);
    assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGTERM);
    assert_contains(read_text("shell.err"), UNUSED);
}

/* Real-time signals are queued, so a second copy could not hide behind the first. */
static int count_signals(bool sends_them)
{
    sigset_t both;
    sigemptyset(&both);
    sigaddset(&both, SIGRTMIN);
    sigaddset(&both, SIGRTMIN + 1);
    sigprocmask(SIG_BLOCK, &both, NULL);
    int count = 0;
    if (sends_them) {
        kill(0, SIGRTMIN);
        kill(getppid(), SIGRTMIN + 1);
    }
    if (write(STDOUT_FILENO, "ready", 5) < 0)
        return 0;
    while (sigwaitinfo(&both, NULL) == SIGRTMIN)
        count++;
    return count;
}

static const char *self;

static void a_signal_arrives_once_however_it_is_sent(void **state)
{
    (void)state;
    require_tilewave();
    pid_t pid = run_start("shell", WORDS("setsid", TILEWAVE, "exec", self, "count"));
    wait_for_output("ready");
    kill(pid, SIGRTMIN);
    kill(-pid, SIGRTMIN);
    kill(pid, SIGRTMIN + 1);
    assert_int_equal(run_wait("shell", pid).status, 2);
}

static void a_signal_at_the_programs_start_arrives_once(void **state)
{
    (void)state;
    require_tilewave();
    for (int round = 0; round < 50; round++)
        run_expecting(1, WORDS("setsid", TILEWAVE, "exec", self, "send"));
}

static void the_program_inherits_what_is_ignored_and_blocked(void **state)
{
    (void)state;
    require_tilewave();
#define WITH_SIGNALS "env", "--ignore-signal=CHLD,HUP", "--block-signal=USR1"
#define SHOW_SIGNALS "grep", "^Sig\\(Ign\\|Blk\\)", "/proc/self/status"
    assert_string_equal(run_expecting(0, WORDS(WITH_SIGNALS, TILEWAVE, "exec", SHOW_SIGNALS)).out,
                        run_expecting(0, WORDS(WITH_SIGNALS, SHOW_SIGNALS)).out);
}

int main(int argc, char **argv)
{
    if (argc > 1)
        return count_signals(strcmp(argv[1], "send") == 0);
    self = realpath(argv[0], (char[4096]){0});
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(passes_on_the_driver_the_arguments_and_the_status),
        cmocka_unit_test(tells_when_no_device_was_created),
        cmocka_unit_test(dies_of_the_programs_signal),
        cmocka_unit_test(a_signal_arrives_once_however_it_is_sent),
        cmocka_unit_test(a_signal_at_the_programs_start_arrives_once),
        cmocka_unit_test(the_program_inherits_what_is_ignored_and_blocked),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
