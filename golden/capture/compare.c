/* Renders each scene on our device, and gets the same picture from each peer, which is a second device or
 * a capture. golden_classify sorts the differences, and explain.c looks for the cause of the real ones. */
#include "golden/capture/compare.h"

#include <stdio.h>

#include "base/json/json_text.h"
#include "base/os/file.h"
#include "base/process/process.h"
#include "golden/capture/capture.h"
#include "golden/capture/explain.h"
#include "golden/capture/table.h"
#include "golden/origin.h"
#include "golden/render/preflight.h"
#include "golden/render/renderer.h"
#include "golden/run/run.h"
#include "golden/run/scenes.h"

/* What one --against names. */
typedef struct peer {
    const char *spelling, *name;
    bool is_capture;
    golden_renderer renderer;
    capture_index index;
    capture_scenes scenes;
} peer;

typedef struct comparer {
    golden_compare_settings settings;

    overwrite_check overwrites;
    golden_renderer ours;
    peer peers[STRING_LIST_CAPACITY];
    arena *memory;
    golden_names paths;
    golden_names names; /* of the comparisons: each scene with each peer in turn */
    json_t *details;    /* by those names */
    comparison_table table;
} comparer;

static void judge(void *context, size_t index, arena *scratch, golden_verdict *v)
{
    comparer *c = context;
    peer *p = &c->peers[index % c->settings.against.count];
    size_t which = index / c->settings.against.count;
    const char *path = c->paths.data[which], *expected_name = path;
    json_t *details =
        json_pack("{s:o, s:o}", "name", json_of_text(path), "against", json_of_text(p->spelling));
    json_object_set_nocheck(c->details, c->names.data[index], details);

    player_settings settings = c->settings.options.player;
    if (p->is_capture)
        expected_name =
            capture_read_picture(c->memory, &p->index, &p->scenes, which, path, &settings, scratch, v);
    else if (!golden_render_scene(&p->renderer, path, &settings, scratch, &v->expected, NULL, &v->message))
        expected_name = NULL;
    golden_tolerance tolerance;
    v->status = GOLDEN_BROKEN;
    c->ours.records_source = p->is_capture;
    if (expected_name &&
        golden_render_scene(&c->ours, path, &settings, scratch, &v->actual, &tolerance, &v->message))
        golden_judge_devices(scratch, v, &tolerance, expected_name, "the rendered picture");
    bool has_profiles = golden_renderer_is_tilewave(&c->ours) && golden_renderer_is_tilewave(&p->renderer);
    if (v->status == GOLDEN_FAILED ||
        (v->status == GOLDEN_PASSED && v->metrics.differing_pixels && has_profiles))
        json_object_update_new(details,
                               explain_difference(scratch, path, &settings, &c->ours, &p->renderer, v));
    if (v->status == GOLDEN_FAILED && p->is_capture)
        golden_explain_origins(&v->message, "capture", &v->expected, &v->actual, GOLDEN_TIME);
    comparison_table_add(c->memory, &c->table, path, p->spelling, v, details);
    json_decref(details);
}

static void print_table(void *context)
{
    putchar('\n');
    comparison_table_print(&((comparer *)context)->table, stdout);
    putchar('\n');
}

static bool read_capture(comparer *c, peer *p, tw_error *error)
{
    golden_names files = {0};
    if (!capture_read(c->memory, p->spelling, &p->index, error) ||
        !golden_list_files(c->memory, p->spelling, &files, error))
        return false;
    p->name = p->index.device;
    p->scenes = capture_identify(c->memory, p->spelling, &c->paths);
    array_foreach (name, &files) {
        bool is_part = file_has_extension(*name, ".png") || strcmp(*name, CAPTURE_INDEX_NAME) == 0;
        if (is_part && !overwrite_add_input(&c->overwrites, scenes_join(c->memory, p->spelling, *name),
                                            "this file is part of the capture", error))
            return false;
    }
    return true;
}

/* All that needs no device. */
static bool prepare(comparer *c, tw_error *error)
{
    bool ok = scenes_of_operands(c->memory, c->settings.operands, &c->paths, error) &&
              preflight_check_options(&c->paths, &c->settings.options.player.scene, error) &&
              golden_declare_outputs(c->memory, &c->overwrites, &c->settings.outputs, error) &&
              preflight_declare_named(&c->overwrites, &c->paths, &c->settings.options, error);
    for (size_t i = 0; ok && i < c->settings.against.count; i++) {
        peer *p = &c->peers[i];
        p->spelling = c->settings.against.items[i];
        p->is_capture = scenes_is_folder(p->spelling);
        ok = p->is_capture
                 ? read_capture(c, p, error)
                 : device_declare_files(&c->overwrites, p->spelling, &c->settings.options.driver, error);
    }
    return ok;
}

static bool open_device(comparer *c, golden_renderer *s, const char *spelling, device_option_use *option_use,
                        tw_error *error)
{
    s->overwrites = &c->overwrites;
    if (!golden_renderer_open(s, spelling, &c->settings.options.driver, error))
        return false;
    device_note_option_use(option_use, spelling, &s->info);
    return true;
}

static bool open_devices(comparer *c, tw_error *error)
{
    device_option_use option_use = {0};
    for (peer *p = c->peers; p < c->peers + c->settings.against.count; p++) {
        if (p->is_capture)
            continue;
        if (!open_device(c, &p->renderer, p->spelling, &option_use, error))
            return false;
        p->name = p->renderer.info.name;
    }
    return open_device(c, &c->ours, c->settings.options.device, &option_use, error) &&
           device_check_option_use(&option_use, &c->settings.options.driver, error);
}

static int compare_all(void *context, arena *a)
{
    comparer *c = context;
    c->memory = a;
    tw_error error;
    if (!prepare(c, &error) || !open_devices(c, &error))
        return process_fail(&error);

    bool has_one_peer = c->settings.against.count == 1;
    const char *theirs = c->peers[0].name;
    for (size_t i = 1; i < c->settings.against.count; i++)
        theirs = arena_printf(a, "%s, %s", theirs, c->peers[i].name);
    array_foreach (path, &c->paths) {
        for (size_t i = 0; i < c->settings.against.count; i++)
            array_push(a, &c->names,
                       has_one_peer ? *path
                                    : arena_printf(a, "%s against %s", *path, c->settings.against.items[i]));
    }
    golden_run r = {
        .outputs = c->settings.outputs,
        .results = {.title = arena_printf(a, "%s against %s", c->ours.info.name, theirs),
                    .labels = {has_one_peer ? theirs : "the other device", c->ours.info.name,
                               "kind of difference"},
                    .legend =
                        "Blue pixels differ by rounding, and yellow ones by edge coverage or filtering. "
                        "Red ones are really different; only those fail."},
        .overwrites = &c->overwrites,
        .judge = judge,
        .print_summary = has_one_peer ? NULL : print_table,
        .context = c,
        .details = c->details,
        .has_kinds = true,
        .broken_status = STATUS_BAD_INPUT};
    fprintf(stderr, "%s\n", r.results.title);
    return golden_run_all(&r, &c->names);
}

int golden_compare(const golden_compare_settings *settings)
{
    comparer c = {.settings = *settings, .details = json_object()};
    int status = process_run_with_arena(compare_all, &c);
    json_decref(c.details);
    golden_renderer_close(&c.ours);
    for (size_t i = 0; i < settings->against.count; i++)
        golden_renderer_close(&c.peers[i].renderer);
    overwrite_free(&c.overwrites);
    return status;
}
