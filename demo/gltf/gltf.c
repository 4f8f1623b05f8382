/* The scene of a glTF model: one pass that draws its meshes in front of a backdrop. */
#include "demo/gltf/gltf.h"

#include <math.h>

#include "demo/gltf/reader.h"
#include "demo/shaders/shaders.h"

static const char *const known_extensions[] = {"KHR_texture_transform", "KHR_mesh_quantization",
                                               "KHR_materials_unlit", "KHR_materials_emissive_strength"};

/* The names in a list that are not known here, joined by commas. NULL if there are none. */
static const char *unknown_extensions(gltf_value list)
{
    const char *names = NULL;
    for (size_t i = 0; i < gltf_length(list) && (!names || strlen(names) < sizeof(tw_error)); i++) {
        const char *name = gltf_text(gltf_item(list, i), "");
        bool known = false;
        for (size_t k = 0; k < COUNT_OF(known_extensions); k++)
            known |= strcmp(name, known_extensions[k]) == 0;
        if (!known)
            names = names ? arena_printf(&list.reader->scratch, "%s, %s", names, name) : name;
    }
    return names;
}

static void check_features(gltf_value root)
{
    scene *s = root.reader->scene;
    if (!json_is_object(root.json) || !gltf_member(root, "asset").json)
        gltf_fail(root, "not a glTF model: it has no 'asset'");
    const char *version = gltf_text(gltf_required(gltf_member(root, "asset"), "version"), "");
    if (strncmp(version, "2.", 2) != 0)
        gltf_fail(root, "glTF version %s is not supported, only 2", version);
    const char *required = unknown_extensions(gltf_member(root, "extensionsRequired"));
    if (required)
        gltf_fail(root, "the model requires %s, which is not supported", required);
    const char *ignored = unknown_extensions(gltf_member(root, "extensionsUsed"));
    if (ignored)
        array_push(&s->memory, &s->warnings, arena_printf(&s->memory, "drawn without %s", ignored));
}

static box3 bounds_seen_by(const camera *c, const scene_pass *pass)
{
    mat4 view = mat4_invert_rigid(&c->pose);
    box3 bounds = box3_empty();
    array_foreach (draw, &pass->draws) {
        mat4 model_view = mat4_multiply(&view, &draw->transform);
        scene_mesh_bounds(draw->mesh, &model_view, &bounds);
    }
    return bounds;
}

static void read_model(gltf_reader *r)
{
    scene *s = r->scene;
    gltf_open(r);
    check_features(gltf_root(r));

    s->output = scene_add_image(s, (scene_image){.name = s->path, .format = SCENE_SRGBA8});
    scene_pass *pass = scene_add_pass(s, (scene_pass){.target = s->output, .has_depth = true});
    gltf_read_nodes(r, pass);
    if (!pass->draws.count)
        gltf_fail(gltf_root(r), "its scene has no mesh to draw");
    s->camera.subject = bounds_seen_by(&s->camera, pass);
    if (!isfinite((float)vec3_length(vec3_subtract(s->camera.subject.high, s->camera.subject.low))))
        gltf_fail(gltf_root(r), "its coordinates are too large to draw");
    scene_add_full_screen(
        s, pass, (scene_material){.program = {.fragment = &shader_backdrop_frag, .depth_test = true}});
}

static bool read_guarded(gltf_reader *r)
{
    if (setjmp(r->failed))
        return false;
    read_model(r);
    return true;
}

bool gltf_read(scene *s, const scene_options *options, tw_error *error)
{
    (void)options;
    gltf_reader r = {.scene = s, .error = error};
    /* Running out of memory has to come back here too, to free the JSON. Any other failure replaces the text.
     */
    error_format(error, "%s: out of memory", s->path);
    jmp_buf *outer = s->memory.on_failure;
    r.scratch.on_failure = s->memory.on_failure = s->bulk.on_failure = &r.failed;
    bool ok = read_guarded(&r);
    s->memory.on_failure = s->bulk.on_failure = outer;
    json_decref(r.root);
    arena_free(&r.scratch);
    return ok;
}
