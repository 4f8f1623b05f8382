/* ffmpeg gets raw frames on a socket, and writes to a file in memory, so it never sees a name of the user's,
 * and a failed run leaves no part of a video behind. */
#include "golden/render/video.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/os/file.h"

enum {
    MAX_WORDS = 48,
    OUTPUT_DESCRIPTOR = 3
};

/* Players need an even size and 4:2:0 chroma, and take a video of this size to be in BT.709. */
#define TO_VIDEO                                                                                           \
    "pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709 -colorspace bt709 -color_primaries bt709 " \
    "-color_trc iec61966-2-1"

static const struct container {
    const char *extension;
    const char *arguments, *opaque, *translucent; /* the last is NULL if it has no alpha */
} containers[] = {
    {".gif", "-f gif -vf split[a][b];[a]palettegen[p];[b][p]paletteuse", "", ""},
    {".mp4", "-f mp4 -movflags +faststart -crf 18 -vf " TO_VIDEO, "-pix_fmt yuv420p", NULL},
    {".webm", "-f webm -crf 24 -b:v 0 -vf " TO_VIDEO, "-pix_fmt yuv420p", "-pix_fmt yuva420p"},
};

static const struct container *find_container(const char *path)
{
    for (size_t i = 0; i < COUNT_OF(containers); i++) {
        if (file_has_extension(path, containers[i].extension))
            return &containers[i];
    }
    return NULL;
}

bool video_is_name(const char *path)
{
    return find_container(path);
}

bool video_holds_alpha(const char *path)
{
    return find_container(path)->translucent;
}

/* A GIF counts time in hundredths of a second, and browsers slow down a frame of less than two. */
double video_usual_rate(const char *path)
{
    return file_has_extension(path, ".gif") ? 50 : 60;
}

static int spawn(video *v, char **words, int frames)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, frames, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, v->log, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, v->log, STDERR_FILENO);
    posix_spawn_file_actions_adddup2(&actions, v->output, OUTPUT_DESCRIPTOR);
    int cause = posix_spawnp(&v->ffmpeg, words[0], &actions, NULL, words, environ);
    posix_spawn_file_actions_destroy(&actions);
    return cause;
}

static bool start(video *v, const picture *frame, tw_error *error)
{
    const struct container *c = find_container(v->path);
    char line[512], *words[MAX_WORDS] = {0}, *rest;
    snprintf(line, sizeof line,
             "ffmpeg -v error -f rawvideo -pix_fmt rgba -s %ux%u -r %.9g -i pipe:0 %s %s -y /proc/self/fd/%d",
             frame->width, frame->height, v->rate, c->arguments, v->has_alpha ? c->translucent : c->opaque,
             OUTPUT_DESCRIPTOR);
    for (size_t i = 0; i + 1 < MAX_WORDS; i++)
        words[i] = strtok_r(i ? NULL : line, " ", &rest);
    int ends[2] = {-1, -1};
    v->log = memfd_create("ffmpeg's log", MFD_CLOEXEC);
    v->output = memfd_create("video", MFD_CLOEXEC);
    bool is_ready =
        v->log >= 0 && v->output >= 0 && socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0;
    int cause = is_ready ? spawn(v, words, ends[1]) : errno;
    close(ends[1]);
    v->frames = ends[0];
    if (!cause)
        return true;
    v->ffmpeg = 0;
    close(v->frames);
    close(v->log);
    close(v->output);
    if (cause != ENOENT)
        return error_set(error, "%s: cannot start ffmpeg: %s", v->path, strerror(cause));
    return error_set(
        error,
        "%s: writing a video needs ffmpeg, which is not on PATH; install it, or write the frames with "
        "--frames A:B -o %%04d.png",
        v->path);
}

/* Waits for ffmpeg. If it has failed, the error is the first line that it printed. */
static bool wait_for_ffmpeg(video *v, tw_error *error)
{
    int status = 0;
    shutdown(v->frames, SHUT_WR);
    while (waitpid(v->ffmpeg, &status, 0) < 0 && errno == EINTR) {
    }
    v->ffmpeg = -1;
    char log[512] = "";
    if (!status)
        return true;
    bool has_log = pread(v->log, log, sizeof log - 1, 0) > 0;
    return error_set(error, "%s: ffmpeg failed%s%.*s", v->path, has_log ? ": " : "", (int)strcspn(log, "\n"),
                     log);
}

bool video_add_frame(video *v, const picture *frame, tw_error *error)
{
    if (!v->ffmpeg && !start(v, frame, error))
        return false;
    for (size_t sent = 0, size = picture_byte_count(frame); sent < size;) {
        ssize_t count = send(v->frames, frame->pixels + sent, size - sent, MSG_NOSIGNAL);
        if (count < 0 && errno != EINTR)
            return wait_for_ffmpeg(v, error) &&
                   error_set(error, "%s: ffmpeg stopped reading the frames", v->path);
        sent += count > 0 ? (size_t)count : 0;
    }
    return true;
}

static bool save(const video *v, tw_error *error)
{
    off_t size = lseek(v->output, 0, SEEK_END);
    void *bytes = size > 0 ? mmap(NULL, (size_t)size, PROT_READ, MAP_SHARED, v->output, 0) : MAP_FAILED;
    if (bytes == MAP_FAILED)
        return error_set(error, "%s: %s", v->path, size > 0 ? "out of memory" : "ffmpeg wrote nothing");
    bool ok = file_write(v->path, bytes, (size_t)size, error);
    munmap(bytes, (size_t)size);
    return ok;
}

bool video_finish(video *v, bool ok, tw_error *error)
{
    if (!v->ffmpeg)
        return ok;
    tw_error left_to_the_first;
    if (!ok && v->ffmpeg > 0)
        kill(v->ffmpeg, SIGKILL);
    ok = v->ffmpeg > 0 && wait_for_ffmpeg(v, ok ? error : &left_to_the_first) && ok && save(v, error);
    close(v->frames);
    close(v->log);
    close(v->output);
    return ok;
}
