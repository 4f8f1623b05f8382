/* Pairs the pictures of two folders by their relative paths, and compares each pair at its files' full bit
 * depth. */
#include "golden/run/diff.h"

#include "base/os/file.h"
#include "base/process/process.h"
#include "golden/run/run.h"
#include "golden/run/scenes.h"

typedef struct differ {
    golden_diff_settings settings;

    golden_names files[2]; /* of two folders */
    golden_names names;
    overwrite_check overwrites;
    arena *memory;
} differ;

static void judge_pair(const differ *d, const char *const paths[2], const char *heat, arena *scratch,
                       golden_verdict *v)
{
    v->status = GOLDEN_BROKEN;
    if (!picture_read(scratch, paths[0], PICTURE_FILE_DEPTH, &v->expected, &v->message) ||
        !picture_read(scratch, paths[1], PICTURE_FILE_DEPTH, &v->actual, &v->message))
        return;
    if (d->settings.ignores_transparent) {
        picture_clear_transparent(&v->expected);
        picture_clear_transparent(&v->actual);
    }
    golden_tolerance tolerance = {.levels = MIN(d->settings.levels, UINT8_MAX), .pixels = d->settings.pixels};
    golden_judge_pixels(scratch, v, &tolerance, paths[0], paths[1]);
    if (heat && v->status != GOLDEN_BROKEN &&
        !(file_make_parent(heat, &v->message) && picture_write(heat, &v->difference, &v->message)))
        v->status = GOLDEN_BROKEN;
}

static void judge_files(void *context, size_t index, arena *scratch, golden_verdict *v)
{
    (void)index;
    const differ *d = context;
    judge_pair(d, d->settings.sides, d->settings.heat, scratch, v);
}

/* Every heat map in a folder is a PNG. */
static const char *heat_path(const differ *d, const char *name)
{
    if (!d->settings.heat)
        return NULL;
    const char *path = scenes_join(d->memory, d->settings.heat, name);
    return file_has_extension(name, ".png") ? path : arena_printf(d->memory, "%s.png", path);
}

static void judge_in_folders(void *context, size_t index, arena *scratch, golden_verdict *v)
{
    const differ *d = context;
    const char *name = d->names.data[index], *paths[2];
    for (int side = 0; side < 2; side++) {
        paths[side] = scenes_join(d->memory, d->settings.sides[side], name);
        if (!golden_has_name(&d->files[side], name)) {
            v->status = GOLDEN_FAILED;
            error_format(&v->message, "missing from %s", d->settings.sides[side]);
            return;
        }
    }
    judge_pair(d, paths, heat_path(d, name), scratch, v);
}

/* The PNGs and EXRs that are in either folder. */
static bool list_pictures(differ *d, golden_names *names, tw_error *error)
{
    for (int side = 0; side < 2; side++) {
        if (!golden_list_files(d->memory, d->settings.sides[side], &d->files[side], error))
            return false;
        array_foreach (name, &d->files[side]) {
            bool is_picture = file_has_extension(*name, ".png") || file_has_extension(*name, ".exr");
            if (is_picture && (side == 0 || !golden_has_name(&d->files[0], *name)))
                array_push(d->memory, names, *name);
        }
    }
    return names->count || error_set(error, "%s: holds no PNG or EXR, and nor does %s", d->settings.sides[0],
                                     d->settings.sides[1]);
}

static const char compared_use[] = "this file is being compared";

static bool declare_files(differ *d, tw_error *error)
{
    return (!d->settings.heat || picture_check_name(d->settings.heat, error)) &&
           overwrite_add_inputs(&d->overwrites, d->settings.sides, COUNT_OF(d->settings.sides), compared_use,
                                error) &&
           overwrite_add_output(&d->overwrites, d->settings.heat, error);
}

static bool declare_folders(differ *d, tw_error *error)
{
    array_foreach (name, &d->names) {
        const char *paths[] = {scenes_join(d->memory, d->settings.sides[0], *name),
                               scenes_join(d->memory, d->settings.sides[1], *name)};
        if (!overwrite_add_inputs(&d->overwrites, paths, COUNT_OF(paths), compared_use, error) ||
            !overwrite_add_output(&d->overwrites, heat_path(d, *name), error))
            return false;
    }
    return true;
}

static int diff_sides(void *context, arena *a)
{
    differ *d = context;
    d->memory = a;
    bool folders = scenes_is_folder(d->settings.sides[0]) || scenes_is_folder(d->settings.sides[1]);
    tw_error error;
    if (!folders)
        array_push(a, &d->names, d->settings.sides[1]);
    bool ok = folders ? list_pictures(d, &d->names, &error) && declare_folders(d, &error)
                      : declare_files(d, &error);
    if (!ok || !golden_declare_outputs(a, &d->overwrites, &d->settings.outputs, &error))
        return process_fail(&error);
    golden_run r = {
        .outputs = d->settings.outputs,
        .results = {.title = arena_printf(a, "%s against %s", d->settings.sides[1], d->settings.sides[0]),
                    .labels = {d->settings.sides[0], d->settings.sides[1], "difference"},
                    .legend = GOLDEN_HEAT_LEGEND},
        .overwrites = &d->overwrites,
        .judge = folders ? judge_in_folders : judge_files,
        .context = d,
        .is_single = !folders,
        .broken_status = STATUS_BAD_INPUT};
    return golden_run_all(&r, &d->names);
}

int golden_diff(const golden_diff_settings *settings)
{
    differ d = {.settings = *settings};
    int status = process_run_with_arena(diff_sides, &d);
    overwrite_free(&d.overwrites);
    return status;
}
