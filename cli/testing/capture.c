#include "cli/testing/capture.h"

#include <jansson.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"
#include "cli/options.h"
#include "cli/testing/scenes.h"
#include "golden/origin.h"

static const char index_name[] = "capture.json";

const char *capture_read_device(arena *a, const char *folder, tw_error *error)
{
    const char *path = scenes_join(a, folder, index_name), *text = file_read(a, path, NULL, error);
    if (!text) {
        error_prepend(error, "%s: not a capture: ", folder);
        return NULL;
    }
    json_error_t cause;
    json_t *root = json_loads(text, 0, &cause);
    json_int_t version = json_integer_value(json_object_get(root, "version"));
    const char *name = json_string_value(json_object_get(json_object_get(root, "device"), "name"));
    const char *kept = NULL;
    if (!root)
        error_format(error, "%s:%d: not valid JSON: %s", path, cause.line, cause.text);
    else if (version != CAPTURE_VERSION)
        error_format(error, "%s: this Tilewave reads version %d of captures, not %lld", path, CAPTURE_VERSION,
                     version);
    else if (!name)
        error_format(error, "%s: the device's name is missing", path);
    else
        kept = arena_strdup(a, name);
    json_decref(root);
    return kept;
}

static bool write_index(const char *path, const device_info *info, tw_error *error)
{
    json_t *root = json_pack("{s:i, s:s, s:{s:s, s:s, s:s, s:I, s:I, s:I}}", "version", CAPTURE_VERSION,
                             "software", "Tilewave " TILEWAVE_VERSION, "device", "name", info->name, "kind",
                             info->kind, "vulkan_version", info->vulkan_version, "vendor_id",
                             (json_int_t)info->vendor_id, "device_id", (json_int_t)info->device_id,
                             "driver_version", (json_int_t)info->driver_version);
    char text[4096];
    size_t size = json_dumpb(root, text, sizeof text - 1, JSON_INDENT(2));
    json_decref(root);
    if (!size || size >= sizeof text)
        return error_set(error, "%s: cannot describe the device", path);
    text[size++] = '\n';
    return file_write(path, text, size, error);
}

bool capture_start(arena *a, const char *folder, const device_info *info, tw_error *error)
{
    const char *path = scenes_join(a, folder, index_name);
    const char *earlier = access(path, F_OK) == 0 ? capture_read_device(a, folder, error) : info->name;
    if (earlier && strcmp(earlier, info->name) != 0)
        return error_set(error, "%s: holds a capture of %s; give %s a folder of its own", folder, earlier,
                         info->name);
    return earlier && file_make_folder(folder, error) && write_index(path, info, error);
}

/* From the root, with no `..` among its folders. The file's own name stays, even if it is a link. */
static const char *absolute_path(arena *a, const char *path)
{
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    char folder[PATH_MAX];
    bool exists = realpath(arena_printf(a, "%.*s.", (int)(name - path), path), folder);
    return scenes_join(a, exists ? folder : "/", name);
}

static const char *picture_path(arena *a, const char *folder, const char *slash)
{
    return arena_printf(a, "%s.png", scenes_join(a, folder, slash + 1));
}

/* Whether another path has the end of this one that starts at `slash`. */
static bool is_ambiguous(const golden_names *paths, const char *path, const char *slash)
{
    array_foreach (other, paths) {
        if (file_has_extension(*other, slash) && strcmp(*other, path) != 0)
            return true;
    }
    return false;
}

golden_names capture_name_pictures(arena *a, const char *folder, const golden_names *scenes)
{
    golden_names paths = {0}, pictures = {0};
    array_foreach (scene_path, scenes)
        array_push(a, &paths, absolute_path(a, *scene_path));
    array_foreach (path, &paths) {
        const char *slash = strrchr(*path, '/');
        while (slash > *path && is_ambiguous(&paths, *path, slash))
            slash = memrchr(*path, '/', slash - *path);
        array_push(a, &pictures, picture_path(a, folder, slash));
    }
    return pictures;
}

const char *capture_find_picture(arena *a, const char *folder, const char *scene_path)
{
    for (const char *slash = absolute_path(a, scene_path); slash; slash = strchr(slash + 1, '/')) {
        const char *path = picture_path(a, folder, slash);
        if (access(path, F_OK) == 0)
            return path;
    }
    return NULL;
}

void capture_adopt_settings(const picture *captured, stage_settings *settings)
{
    const char *time = golden_origin_fact(captured, GOLDEN_TIME),
               *samples = golden_origin_fact(captured, GOLDEN_SAMPLES);
    tw_error ignored;
    if (!settings->size_is_set)
        settings->size = (frame_size){captured->width, captured->height};
    settings->size_is_set = true;
    if (time && !settings->time_is_set)
        settings->time_is_set = option_read_number(time, &settings->time, &ignored);
    if (samples && !settings->samples_is_set) {
        settings->samples = strcmp(samples, "4") == 0 ? 4 : 1;
        settings->samples_is_set = true;
    }
}
