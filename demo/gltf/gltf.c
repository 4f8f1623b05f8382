/* The scene of a glTF model: one pass that draws its meshes in front of a backdrop. */
#include "demo/gltf/gltf.h"

#include <math.h>

#include "demo/gltf/reader.h"
#include "demo/shaders/shaders.h"

static const char *const known_extensions[] = {"KHR_texture_transform", "KHR_mesh_quantization",
                                               "KHR_materials_unlit", "KHR_materials_emissive_strength"};

/* The names in a list that are not known here, joined by commas. NULL if there are none. */
static const char *unknown_extensions(doc_value list)
{
    const char *names = NULL;
    for (size_t i = 0; i < doc_length(list) && (!names || strlen(names) < sizeof(tw_error)); i++) {
        const char *name = doc_text(doc_item(list, i), "");
        bool known = false;
        for (size_t k = 0; k < COUNT_OF(known_extensions); k++)
            known |= strcmp(name, known_extensions[k]) == 0;
        if (!known)
            names = names ? arena_printf(&list.reader->scratch, "%s, %s", names, name) : name;
    }
    return names;
}

static void check_features(doc_value root)
{
    scene *s = root.reader->scene;
    if (!json_is_object(root.json) || !doc_member(root, "asset").json)
        doc_fail(root, "not a glTF model: it has no 'asset'");
    const char *version = doc_text(doc_required(doc_member(root, "asset"), "version"), "");
    if (strncmp(version, "2.", 2) != 0)
        doc_fail(root, "glTF version %s is not supported, only 2", version);
    const char *required = unknown_extensions(doc_member(root, "extensionsRequired"));
    if (required)
        doc_fail(root, "the model requires %s, which is not supported", required);
    const char *ignored = unknown_extensions(doc_member(root, "extensionsUsed"));
    if (ignored)
        array_push(&s->memory, &s->warnings, arena_printf(&s->memory, "drawn without %s", ignored));
}

static void read_model(doc_reader *r)
{
    scene *s = r->scene;
    gltf_open(r);
    check_features(doc_root(r));

    s->output = scene_add_image(s, (scene_image){.name = s->path, .format = SCENE_SRGBA8});
    scene_pass *pass =
        scene_add_pass(s, (scene_pass){.target = s->output, .has_depth = true, .clear_depth = 1});
    gltf_read_nodes(r, pass);
    if (!pass->draws.count)
        doc_fail(doc_root(r), "its scene has no mesh to draw");
    s->camera.subject = scene_bounds_seen_by(s, &s->camera);
    if (!isfinite((float)vec3_length(vec3_subtract(s->camera.subject.high, s->camera.subject.low))))
        doc_fail(doc_root(r), "its coordinates are too large to draw");
    scene_add_full_screen(
        s, pass, (scene_material){.program = {.fragment = &shader_backdrop_frag, .depth_test = true}});
}

bool gltf_read(scene *s, const scene_options *options, tw_error *error)
{
    (void)options;
    gltf_reader r = {.file = {.scene = s, .error = error}};
    return doc_run(&r.file, read_model);
}
