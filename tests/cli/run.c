/* Starts programs for the tests, collects their output, and reads the pictures that they write. */
#include "tests/cli/run.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/array.h"
#include "golden/measure.h"

/* Other people's drivers, layers and X libraries leak, and are unloaded before a suppression could name them.
 */
static bool loads_foreign_code(const char *const *words)
{
    for (; *words; words++) {
        if (strstr(*words, "lvp_icd") || strstr(*words, "swiftshader") || strstr(*words, "VK_LAYER") ||
            strstr(*words, "DISPLAY=") || strcmp(*words, "devices") == 0)
            return true;
    }
    return false;
}

pid_t run_start(const char *name, const char *const *words)
{
    const char *out = format("%s.out", name), *err = format("%s.err", name);
    write_text(out, "");
    write_text(err, "");
    fflush(NULL);
    pid_t pid = fork();
    assert_true(pid >= 0);
    if (pid > 0)
        return pid;
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    if (loads_foreign_code(words))
        setenv("ASAN_OPTIONS", "detect_leaks=0", true);
    for (; *words && strchr(*words, '=') && **words != '/'; words++)
        setenv(format("%.*s", (int)strcspn(*words, "="), *words), strchr(*words, '=') + 1, true);
    if (*words && freopen(out, "w", stdout) && freopen(err, "w", stderr))
        execvp(words[0], (char *const *)words);
    _exit(127);
}

outcome run_wait(const char *name, pid_t pid)
{
    int status;
    struct rusage usage;
    assert_int_equal(wait4(pid, &status, 0, &usage), pid);
    return (outcome){WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
                     read_text(format("%s.out", name)), read_text(format("%s.err", name)), usage.ru_maxrss};
}

outcome run(const char *const *words)
{
    return run_wait("run", run_start("run", words));
}

outcome run_expecting(int status, const char *const *words)
{
    outcome result = run(words);
    if (result.status != status)
        fail_msg("status %d, not %d: %s%s", result.status, status, result.out, result.err);
    return result;
}

picture read_picture(const char *path)
{
    picture p;
    tw_error error;
    if (!picture_read(scratch_memory(), path, PICTURE_8_BITS, &p, &error))
        fail_msg("%s", error.text);
    return p;
}

static bool tells_only_of_stand_ins(const char *messages)
{
    for (char *rest = format("%s", messages), *line; (line = strsep(&rest, "\n"));) {
        if (*line && !strstr(line, " stands in for iChannel"))
            return false;
    }
    return true;
}

picture render_with(const char *variable, const char *device, const char *scene, const char *size,
                    const char *const *options)
{
    const char *const *start = WORDS(variable ? variable : "LC_ALL=C", TILEWAVE, "render", scene, "--size",
                                     size, "--device", device, "-o", "rendered.png");
    ARRAY(const char *) words = {0};
    for (; *start; start++)
        array_push(scratch_memory(), &words, *start);
    for (; options && *options; options++)
        array_push(scratch_memory(), &words, *options);
    array_push(scratch_memory(), &words, NULL);

    outcome result = run(words.data);
    if (result.status != 0 || *result.out || !tells_only_of_stand_ins(result.err))
        fail_msg("%s: status %d: %s%s", scene, result.status, result.out, result.err);
    picture p = read_picture("rendered.png");
    assert_string_equal(format("%ux%u", p.width, p.height), size);
    return p;
}

picture render(const char *scene, const char *size, const char *const *options)
{
    return render_with(NULL, require_driver(), scene, size, options);
}

double share_differing(const picture *a, const picture *b, int levels)
{
    return (double)picture_count_beyond(a, b, levels) / (double)picture_pixel_count(a);
}

bool is_lively(const picture *p)
{
    bool seen[1 << 12] = {0};
    size_t colors = 0;
    for (const uint8_t *pixel = p->pixels; pixel < p->pixels + picture_byte_count(p); pixel += 4) {
        int coarse = pixel[0] >> 4 << 8 | pixel[1] >> 4 << 4 | pixel[2] >> 4;
        colors += !seen[coarse];
        seen[coarse] = true;
    }
    return colors >= 4;
}

void write_fill(const char *path, const char *color)
{
    write_text(path, format("void mainImage(out vec4 c, vec2 p)\n{\n    c = %s;\n}\n", color));
}

bool exists(const char *path)
{
    return access(path, F_OK) == 0;
}

void run_stop(const char *name, pid_t *pid)
{
    if (*pid > 0) {
        kill(*pid, SIGTERM);
        run_wait(name, *pid);
    }
    *pid = 0;
}

const char *run_start_display(const char *size, pid_t *server)
{
    if (run(WORDS("Xvfb", "-help")).status == 127)
        skip();
    *server = run_start("server", WORDS("Xvfb", "-displayfd", "1", "-screen", "0", format("%sx24", size),
                                        "-fbdir", ".", "-nolisten", "tcp", "-noreset", "-nocursor"));
    eventually(strchr(read_text("server.out"), '\n'));
    const char *number = read_text("server.out");
    return format("DISPLAY=:%.*s", (int)strcspn(number, "\n"), number);
}
