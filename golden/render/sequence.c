/* tilewave render: one frame of a scene, or a run of frames, as PNGs or as raw pixels. */
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <unistd.h>

#include "base/os/file.h"
#include "cli/commands.h"
#include "cli/progress.h"
#include "cli/shot.h"

typedef struct frame_range {
    uint32_t first, last;
    bool is_set;
} frame_range;

typedef struct film {
    const char *output;
    frame_range frames;
    double rate;
} film;

static bool read_frames(const char *value, void *field, tw_error *error)
{
    frame_range *range = field;
    const char *last = strchr(value, ':') ? strchr(value, ':') + 1 : "";
    range->is_set = option_scan_unsigned(&value, &range->first) && *value == ':' &&
                    option_scan_unsigned(&last, &range->last) && !*last && range->first <= range->last &&
                    range->last <= INT32_MAX;
    return range->is_set || error_set(error, "expected FIRST:LAST, such as 0:119");
}

static bool read_rate(const char *value, void *field, tw_error *error)
{
    return (option_read_number(value, field, error) && *(double *)field >= 0.001) ||
           error_set(error, "expected a number from 0.001 up");
}

static const option film_options[] = {
    {"output", 'o', "FILE", option_read_text, offsetof(film, output), "the PNG to write, or - for raw RGBA"},
    {"frames", 0, "A:B", read_frames, offsetof(film, frames),
     "frames A to B, both included; FILE holds %04d"},
    {"fps", 0, "N", read_rate, offsetof(film, rate), "frames a second (default: 60)"},
    {0},
};

static bool is_raw(const film *f)
{
    return strcmp(f->output, "-") == 0;
}

/* Replaces the first %d, or %04d and the like. False if there is none. */
static bool number_path(const char *pattern, uint32_t number, char path[PATH_MAX])
{
    for (const char *percent = strchr(pattern, '%'); percent; percent = strchr(percent + 1, '%')) {
        const char *end = percent + 1;
        uint32_t width = 0;
        option_scan_unsigned(&end, &width);
        if (*end == 'd' && width < NAME_MAX) {
            snprintf(path, PATH_MAX, "%.*s%0*u%s", (int)(percent - pattern), pattern, (int)width, number,
                     end + 1);
            return true;
        }
    }
    return false;
}

/* Where a frame goes; for a single frame, the output as it is. */
static const char *frame_path(const film *f, uint32_t number, char numbered[PATH_MAX])
{
    return f->frames.is_set && number_path(f->output, number, numbered) ? numbered : f->output;
}

/* A slip of the keyboard must not replace the scene, or one of its textures, with a picture. */
static bool check_outputs(const film *f, const render_options *options, const scene *s, tw_error *error)
{
    file_guard guard = {0};
    bool ok = shot_guard_scene(&guard, s, error) &&
              driver_guard_files(&guard, options->device, &options->driver, error);
    for (uint32_t number = f->frames.first; ok && !is_raw(f) && number <= f->frames.last; number++) {
        char numbered[PATH_MAX];
        ok = guard_output(&guard, frame_path(f, number, numbered), error);
    }
    guard_free(&guard);
    return ok;
}

static bool deliver(const film *f, const char *path, const picture *shot, tw_error *error)
{
    if (!is_raw(f))
        return (!f->frames.is_set || file_make_parent(path, error)) && picture_write_png(path, shot, error);
    if (fwrite(shot->pixels, picture_byte_count(shot), 1, stdout) == 1)
        return true;
    clearerr(stdout); /* so that it is reported once */
    return error_set(error, "cannot write to standard output: %s", strerror(errno));
}

static bool render(const film *f, const render_options *options, const char *scene_path, tw_error *error)
{
    stage s;
    shooter maker = {0};
    bool ok = stage_load(&s, scene_path, &options->stage, error) &&
              check_outputs(f, options, &s.scene, error) && shooter_open_alone(&maker, options, error) &&
              stage_prepare(&s, maker.device, error);

    arena memory = {0};
    picture shot;
    char numbered[PATH_MAX];
    const char *path = NULL;
    progress line = progress_start((size_t)f->frames.last - f->frames.first + 1);
    for (uint32_t number = f->frames.first; ok && number <= f->frames.last; number++) {
        if (f->frames.is_set)
            progress_show(&line, number - f->frames.first, scene_path);
        arena_reset(&memory);
        path = frame_path(f, number, numbered);
        scene_frame frame = scene_frame_at(s.time + number / f->rate, f->rate);
        ok = shooter_take_frame(&maker, &s, &frame, &memory, &shot, error) &&
             (number == f->frames.last || deliver(f, path, &shot, error));
    }
    progress_clear(&line);
    /* The last frame is encoded after the device's memory is given back, which lowers the peak of a still. */
    stage_close(&s);
    shooter_close(&maker);
    ok = ok && (!path || deliver(f, path, &shot, error));
    arena_free(&memory);
    return ok;
}

static int check_output(const command_line *line, const film *f)
{
    char numbered[PATH_MAX];
    if (!f->output)
        return options_usage_error(line, "missing -o OUT.png");
    tw_error error;
    if (!option_check_picture_name(f->output, &error))
        return options_usage_error(line, "%s", error.text);
    if (is_raw(f) && isatty(STDOUT_FILENO))
        return options_usage_error(line, "'-o -' writes raw pixels; pipe them to a program such as ffmpeg");
    if (f->frames.is_set && !is_raw(f) && !number_path(f->output, 0, numbered))
        return options_usage_error(line, "with --frames, the output holds %%04d for the number, or is -");
    return STATUS_DONE;
}

int cmd_render(int argc, char **argv)
{
    render_options options = render_options_default(RENDER_DEFAULT_WIDTH, RENDER_DEFAULT_HEIGHT);
    film f = {.rate = SCENE_FRAME_RATE};
    command_line line = {
        .usage = "SCENE -o OUT.png [OPTION]...",
        .about = "Draws a fragment shader (.frag, .glsl), a model (.gltf, .glb; with assimp also .obj,\n"
                 ".ply, .stl, .fbx) or a scene file (.scene.json), at 1280x720 unless the scene or --size\n"
                 "says otherwise.",
        .examples = "  tilewave render waves.frag --time 2.5 --channel 0=stone.jpg -o waves.png\n"
                    "  tilewave render helmet.glb --size 1920x1080 --device gpu -o helmet.png\n"
                    "  tilewave render fox.glb --animation Run --time 0.4 -o fox.png\n"
                    "  tilewave render waves.frag --frames 0:299 -o - |\n"
                    "      ffmpeg -f rawvideo -pix_fmt rgba -s 1280x720 -r 60 -i - waves.mp4\n",
        .groups = {{film_options, &f}, RENDER_OPTION_GROUPS(&options)},
        .operand = "SCENE",
        .min_operands = 1,
        .max_operands = 1};
    if (!options_parse(&line, argc, argv))
        return line.status;
    if (check_output(&line, &f) != STATUS_DONE)
        return STATUS_BAD_INPUT;

    tw_error error;
    return render(&f, &options, line.operands[0], &error) ? STATUS_DONE : options_fail(&error);
}
