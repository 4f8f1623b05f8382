/* tilewave diff: two pictures, or two folders of them, from any program. */
#include "base/os/file.h"
#include "cli/commands.h"
#include "cli/testing/run.h"
#include "cli/testing/scenes.h"

typedef struct differ {
    const char *sides[2], *heat;
    uint32_t levels, pixels;
    run_outputs outputs;
    golden_names files[2]; /* of two folders */
    golden_names names;
    file_guard guard;
    arena *memory;
} differ;

static bool read_amount(const char *value, void *field, tw_error *error)
{
    return (option_scan_unsigned(&value, field) && !*value) || error_set(error, "expected a whole number");
}

static const option diff_options[] = {
    {"output", 'o', "HEAT", option_read_text, offsetof(differ, heat),
     "the heat map to write; for folders, a folder of them"},
    {"levels", 0, "N", read_amount, offsetof(differ, levels),
     "tolerate errors of up to N levels in 255 (default: 0)"},
    {"pixels", 0, "N", read_amount, offsetof(differ, pixels),
     "tolerate N pixels with larger errors (default: 0)"},
    {0},
};

static void judge_pair(const differ *d, const char *const paths[2], const char *heat, arena *scratch,
                       golden_verdict *v)
{
    v->status = GOLDEN_BROKEN;
    if (!picture_read(scratch, paths[0], PICTURE_FILE_DEPTH, &v->expected, &v->message) ||
        !picture_read(scratch, paths[1], PICTURE_FILE_DEPTH, &v->actual, &v->message))
        return;
    golden_allowance allowance = {.levels = MIN(d->levels, UINT8_MAX), .pixels = d->pixels};
    golden_judge_pixels(scratch, v, &allowance, paths[0], paths[1]);
    if (heat && v->status != GOLDEN_BROKEN &&
        !(file_make_parent(heat, &v->message) && picture_write_png(heat, &v->difference, &v->message)))
        v->status = GOLDEN_BROKEN;
}

static void judge_files(void *context, size_t index, arena *scratch, golden_verdict *v)
{
    (void)index;
    const differ *d = context;
    judge_pair(d, d->sides, d->heat, scratch, v);
}

static void judge_in_folders(void *context, size_t index, arena *scratch, golden_verdict *v)
{
    const differ *d = context;
    const char *name = d->names.data[index], *paths[2];
    for (int side = 0; side < 2; side++) {
        paths[side] = scenes_join(d->memory, d->sides[side], name);
        if (!golden_has_name(&d->files[side], name)) {
            v->status = GOLDEN_FAILED;
            error_format(&v->message, "missing from %s", d->sides[side]);
            return;
        }
    }
    judge_pair(d, paths, d->heat ? scenes_join(d->memory, d->heat, name) : NULL, scratch, v);
}

/* The PNGs that are in either folder. */
static bool list_pictures(differ *d, golden_names *names, tw_error *error)
{
    for (int side = 0; side < 2; side++) {
        if (!golden_list_files(d->memory, d->sides[side], &d->files[side], error))
            return false;
        array_foreach (name, &d->files[side]) {
            if (file_has_extension(*name, ".png") && (side == 0 || !golden_has_name(&d->files[0], *name)))
                array_push(d->memory, names, *name);
        }
    }
    return names->count || error_set(error, "%s: holds no PNG, and nor does %s", d->sides[0], d->sides[1]);
}

static const char compared_use[] = "this file is being compared";

static bool guard_files(differ *d, tw_error *error)
{
    return (!d->heat || option_check_picture_name(d->heat, error)) &&
           guard_inputs(&d->guard, d->sides, COUNT_OF(d->sides), compared_use, error) &&
           guard_output(&d->guard, d->heat, error);
}

static bool guard_folders(differ *d, tw_error *error)
{
    array_foreach (name, &d->names) {
        const char *paths[] = {scenes_join(d->memory, d->sides[0], *name),
                               scenes_join(d->memory, d->sides[1], *name)};
        if (!guard_inputs(&d->guard, paths, COUNT_OF(paths), compared_use, error) ||
            (d->heat && !guard_output(&d->guard, scenes_join(d->memory, d->heat, *name), error)))
            return false;
    }
    return true;
}

static int diff_sides(void *context, arena *a)
{
    differ *d = context;
    d->memory = a;
    bool folders = scenes_is_folder(d->sides[0]) || scenes_is_folder(d->sides[1]);
    tw_error error;
    if (!folders)
        array_push(a, &d->names, d->sides[1]);
    bool ok =
        folders ? list_pictures(d, &d->names, &error) && guard_folders(d, &error) : guard_files(d, &error);
    if (!ok || !run_guard_outputs(a, &d->guard, &d->outputs, &error))
        return options_fail(&error);
    run r = {.outputs = d->outputs,
             .results = {.title = arena_printf(a, "%s against %s", d->sides[1], d->sides[0]),
                         .labels = {d->sides[0], d->sides[1], "difference"},
                         .legend = RUN_HEAT_LEGEND},
             .guard = &d->guard,
             .judge = folders ? judge_in_folders : judge_files,
             .context = d,
             .is_single = !folders,
             .broken_status = STATUS_BAD_INPUT};
    return run_all(&r, &d->names);
}

int cmd_diff(int argc, char **argv)
{
    differ d = {0};
    command_line line = {
        .usage = "A.png B.png [OPTION]...",
        .about = "Compares the pixels of two PNGs, or of the PNGs in two folders, whatever their encoding.\n"
                 "Prints the differing pixels, the largest error, PSNR and FLIP, a perceptual metric.",
        .examples = "  tilewave diff before.png after.png -o heat.png\n"
                    "  tilewave diff expected/ actual/ --report report\n",
        .groups = {{diff_options, &d}, {run_option_table, &d.outputs}},
        .operand = "two PNGs or two folders",
        .min_operands = 2,
        .max_operands = 2};
    if (!options_parse(&line, argc, argv))
        return line.status;
    d.sides[0] = line.operands[0];
    d.sides[1] = line.operands[1];
    int status = run_guarded(diff_sides, &d);
    guard_free(&d.guard);
    return status;
}
