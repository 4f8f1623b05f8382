/* Redraws the progress line with a carriage return and an ANSI erase. The time left is extrapolated from
 * the mean time of the items so far. */
#include "base/os/progress.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/os/clock.h"

progress progress_start(size_t total)
{
    const char *terminal = getenv("TERM");
    bool can_redraw = isatty(STDERR_FILENO) && !(terminal && strcmp(terminal, "dumb") == 0);
    return (progress){.total = total, .start = clock_seconds(), .enabled = can_redraw};
}

void progress_show(progress *p, size_t done, const char *label)
{
    if (!p->enabled)
        return;
    char left[48] = "", line[256];
    if (done) {
        long seconds = (long)((clock_seconds() - p->start) * (double)(p->total - done) / (double)done + 0.5);
        snprintf(left, sizeof left, ", %ld:%02ld left", seconds / 60, seconds % 60);
    }
    snprintf(line, sizeof line, "[%zu/%zu%s] %s", done + 1, p->total, left, label);
    /* A line that wraps cannot be redrawn. */
    struct winsize size = {0};
    int width = ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col ? size.ws_col : 80;
    fprintf(stderr, "\r\033[K%.*s", width - 1, line);
    p->showing = true;
}

void progress_clear(progress *p)
{
    if (p->showing)
        fputs("\r\033[K", stderr);
    p->showing = false;
}
