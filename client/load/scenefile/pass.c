/* A scene file's passes. A file with one pass may put that pass's keys at its top level, and a pass with one
 * draw may do the same with the draw's. */
#include "client/load/scenefile/reader.h"

static scene_image read_target(doc_value value, bool is_output)
{
    doc_value format = doc_member(value, "format"), size = doc_member(value, "size");
    scene_image target = {.name = value.reader->scene->path};
    target.format =
        scenefile_choice(format, "rgba8 srgb8 rgba16f rgba32f", is_output ? SCENE_RGBA8 : SCENE_RGBA32F);
    if (!is_output)
        scenefile_size(size, &target.width, &target.height);
    else if (target.format > SCENE_SRGBA8)
        doc_fail(format, "the last pass draws the picture, so it is rgba8 or srgb8");
    else if (size.json && value.json != value.reader->root)
        doc_fail(size, "the last pass draws the picture, whose 'size' goes at the top level");
    return target;
}

static void name_target(doc_value name, scene_image *target)
{
    if (!name.json)
        return;
    const char *text = doc_text(name, "");
    void **slot = hash_map_slot(&name.reader->scratch, &scenefile_of(name)->targets, text, strlen(text));
    if (*slot)
        doc_fail(name, "an earlier pass is also called '%s'", text);
    *slot = target;
    target->pass_name = arena_strdup(&name.reader->scene->memory, text);
}

static void add_pass(doc_value value, bool is_output)
{
    scene *s = value.reader->scene;
    scene_image *target = scene_add_image(s, read_target(value, is_output));
    name_target(doc_member(value, "name"), target);
    s->output = target;

    scene_pass pass = {.target = target};
    doc_value clear = doc_member(value, "clear"), clear_depth = doc_member(value, "clear_depth");
    double color[4] = {0, 0, 0, 1};
    if (clear.json)
        scenefile_numbers(clear, color, doc_length(clear) == 3 ? 3 : 4);
    for (int i = 0; i < 4; i++)
        pass.clear_color[i] = (float)color[i];
    pass.clear_depth = (float)doc_number(clear_depth, 1);
    if (pass.clear_depth < 0 || pass.clear_depth > 1)
        doc_fail(clear_depth, "expected a number from 0 to 1");
    scene_add_pass(s, pass);
}

static void read_draws(doc_value value, scene_pass *pass)
{
    doc_value draws = doc_member(value, "draws");
    if (!draws.json) {
        scenefile_read_draw(value, pass);
        return;
    }
    scenefile_refuse_keys(value, SCENEFILE_DRAW_KEYS, "draws");
    for (size_t i = 0; i < doc_length(draws); i++) {
        scenefile_check_keys(doc_item(draws, i), SCENEFILE_DRAW_KEYS);
        scenefile_read_draw(doc_item(draws, i), pass);
    }
}

void scenefile_read_passes(doc_value root)
{
    scene *s = root.reader->scene;
    doc_value list = doc_member(root, "passes");
    if (!list.json) {
        add_pass(root, true);
        read_draws(root, s->passes.data[0]);
        return;
    }
    scenefile_refuse_keys(root, SCENEFILE_PASS_KEYS, "passes");
    size_t count = doc_length(list);
    if (!count)
        doc_fail(list, "expected at least one pass");
    /* Targets come first, since a pass may read a later one. */
    for (size_t i = 0; i < count; i++) {
        scenefile_check_keys(doc_item(list, i), "size " SCENEFILE_PASS_KEYS);
        add_pass(doc_item(list, i), i == count - 1);
    }
    for (size_t i = 0; i < count; i++)
        read_draws(doc_item(list, i), s->passes.data[i]);
}
