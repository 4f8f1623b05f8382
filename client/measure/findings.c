/* Collects the sanitizer's findings. We point TILEWAVE_CHECK at a temporary file, run the work, and parse
 * the JSON that the driver has written there by the time its device is closed. */
#include "client/measure/findings.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/os/file.h"

bool findings_read_report(arena *a, const char *path, findings *list, tw_error *error)
{
    size_t size;
    const char *text = file_read(a, path, &size, error);
    if (!text)
        return error_wrap(error, "the driver could not save its findings: ");
    if (!size)
        return error_set(error,
                         "only Tilewave can check a shader, and this one ran on another device or target");
    json_t *report = json_loads(text, 0, NULL);
    bool ok = json_is_array(report);
    for (size_t i = 0; ok && i < json_array_size(report); i++) {
        finding f;
        ok = finding_from_json(a, json_array_get(report, i), &f);
        if (ok)
            ok = array_push(a, list, f);
    }
    json_decref(report);
    return ok || error_set(error, "%s: cannot read the driver's report", path);
}

/* Calls `work` with the variables set, and reads what the devices that it has opened and closed have found.
 */
static bool collect(arena *a, bool (*work)(void *context, tw_error *error), void *context, findings *list,
                    tw_error *error)
{
    static const char extension[] = ".json";
    char *path = arena_printf(a, "%s/tilewave-check-XXXXXX%s", file_temporary_folder(), extension);
    if (!path)
        return error_set(error, "out of memory");
    int file = mkstemps(path, (int)strlen(extension));
    if (file < 0)
        return error_set(error, "%s: %s", path, strerror(errno));
    close(file);

    setenv("TILEWAVE_CHECK", path, true);
    setenv("TILEWAVE_CHECK_MAPS", "1", true);
    *list = (findings){0};
    bool ok = work(context, error) && findings_read_report(a, path, list, error);
    unsetenv("TILEWAVE_CHECK");
    unsetenv("TILEWAVE_CHECK_MAPS");
    unlink(path);
    return ok;
}

typedef struct checked_scene {
    const char *path;
    const render_settings *options;
    bool is_bottom_up;
    arena *memory;
    findings refusals; /* by WebGL */
} checked_scene;

/* A line of the Common tab is refused once for each pass, and is listed once. */
static void add_refusal(checked_scene *c, const char *text)
{
    for (const char *colon = strchr(text, ':'); colon; colon = strchr(colon + 1, ':')) {
        char *end;
        uint32_t line = (uint32_t)strtoul(colon + 1, &end, 10);
        if (!line || *end != ':')
            continue;
        finding f = {.kind = "webgl",
                     .stage = "fragment",
                     .line = line,
                     .file = arena_printf(c->memory, "%.*s", (int)(colon - text), text),
                     .message = arena_printf(c->memory, "WebGL refuses this line:%s", end + 1)};
        array_foreach (listed, &c->refusals) {
            if (listed->line == line && strcmp(listed->file, f.file) == 0)
                return;
        }
        array_push(c->memory, &c->refusals, f);
        return;
    }
}

static bool draw(void *context, tw_error *error)
{
    checked_scene *c = context;
    player s;
    bool ok = player_load(&s, c->path, &c->options->player, error);
    array_foreach (text, &s.scene.webgl_errors)
        add_refusal(c, *text);
    c->is_bottom_up = s.scene.bottom_up;
    arena scratch = {0};
    picture rendered;
    scene_frame frame = player_frame_at(&s, s.time, SCENE_FRAME_RATE);
    ok = ok && render_once(&s, c->options, &frame, &scratch, &rendered, error);
    player_close(&s);
    arena_free(&scratch);
    return ok;
}

static bool flip_vertically(arena *a, finding *f)
{
    finding flipped = *f;
    flipped.has_pixel = false;
    flipped.map = arena_alloc(a, finding_map_size(f), 1);
    for (uint32_t y = 0; flipped.map && y < f->height; y++) {
        for (uint32_t x = 0; x < f->width; x++) {
            if (finding_covers(f, (size_t)y * f->width + x))
                finding_add_pixel(&flipped, x, f->height - 1 - y);
        }
    }
    flipped.count = f->count;
    *f = flipped;
    return f->map;
}

bool findings_of_scene(arena *a, const char *path, const render_settings *options, findings *list,
                       tw_error *error)
{
    checked_scene c = {.path = path, .options = options, .memory = a};
    if (!collect(a, draw, &c, list, error))
        return false;
    array_foreach (f, list) {
        if (c.is_bottom_up && f->map && !flip_vertically(a, f))
            return error_set(error, "%s: out of memory", path);
    }
    array_foreach (f, &c.refusals)
        array_push(a, list, *f);
    finding_sort(list->data, list->count);
    return true;
}
