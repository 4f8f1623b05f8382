/* Parses the driver's report, and the front end's messages. */
#include "client/explain/findings.h"

#include <stdlib.h>

#include "base/os/file.h"

bool findings_read_report(arena *a, const char *path, findings *list, tw_error *error)
{
    const char *text = file_read(a, path, NULL, error);
    if (!text)
        return error_wrap(error, "the driver could not save its findings: ");
    json_t *report = json_loads(text, 0, NULL);
    bool ok = json_is_array(report);
    for (size_t i = 0; ok && i < json_array_size(report); i++) {
        finding f;
        ok = finding_from_json(a, json_array_get(report, i), &f) && array_push(a, list, f);
    }
    json_decref(report);
    return ok || error_set(error, "%s: cannot read the driver's report", path);
}

/* A line of the Common tab is refused once for each pass, and is listed once. */
void findings_add_refusal(arena *a, const char *text, findings *list)
{
    for (const char *colon = strchr(text, ':'); colon; colon = strchr(colon + 1, ':')) {
        char *end;
        uint32_t line = (uint32_t)strtoul(colon + 1, &end, 10);
        if (!line || *end != ':')
            continue;
        finding f = {.kind = "webgl",
                     .stage = "fragment",
                     .line = line,
                     .file = arena_printf(a, "%.*s", (int)(colon - text), text),
                     .message = arena_printf(a, "WebGL refuses this line:%s", end + 1)};
        array_foreach (listed, list) {
            if (listed->line == line && strcmp(listed->file, f.file) == 0 &&
                strcmp(listed->kind, f.kind) == 0)
                return;
        }
        array_push(a, list, f);
        return;
    }
}

void findings_flip(arena *a, finding *f)
{
    finding flipped = *f;
    flipped.has_pixel = false;
    flipped.map = arena_alloc(a, finding_map_size(f), 1);
    for (uint32_t y = 0; y < f->height; y++) {
        for (uint32_t x = 0; x < f->width; x++) {
            if (finding_covers(f, (size_t)y * f->width + x))
                finding_add_pixel(&flipped, x, f->height - 1 - y);
        }
    }
    flipped.count = f->count;
    *f = flipped;
}
