/* The scene of a glTF model: a pass that draws its meshes, on the stage that stage.c sets. */
#include "client/load/gltf/gltf.h"

#include <math.h>

#include "base/os/file.h"
#include "client/load/gltf/convert.h"
#include "client/load/gltf/reader.h"

static const char *const known_extensions[] = {"EXT_mesh_gpu_instancing",
                                               "EXT_meshopt_compression",
                                               "EXT_texture_webp",
                                               "KHR_draco_mesh_compression",
                                               "KHR_lights_punctual",
                                               "KHR_materials_anisotropy",
                                               "KHR_materials_clearcoat",
                                               "KHR_materials_diffuse_transmission",
                                               "KHR_materials_dispersion",
                                               "KHR_materials_emissive_strength",
                                               "KHR_materials_ior",
                                               "KHR_materials_iridescence",
                                               "KHR_materials_pbrSpecularGlossiness",
                                               "KHR_materials_sheen",
                                               "KHR_materials_specular",
                                               "KHR_materials_transmission",
                                               "KHR_materials_unlit",
                                               "KHR_materials_variants",
                                               "KHR_materials_volume",
                                               "KHR_mesh_quantization",
                                               "KHR_meshopt_compression",
                                               "KHR_node_visibility",
                                               "KHR_texture_transform",
                                               "KHR_xmp",
                                               "KHR_xmp_json_ld"};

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
        doc_fail(root, "the model requires %s, which is not supported%s", required,
                 strstr(required, "basisu") ? "; convert its KTX2 textures to PNG, JPEG or WebP" : "");
    const char *ignored = unknown_extensions(doc_member(root, "extensionsUsed"));
    if (ignored && !gltf_of(root.reader)->is_converted)
        scene_warn(s, "drawn without %s", ignored);
}

static void read_model(doc_reader *r)
{
    scene *s = r->scene;
    gltf_open(r);
    check_features(doc_root(r));

    s->output = scene_add_image(s, (scene_image){.name = s->path, .format = SCENE_SRGBA8});
    scene_pass *pass =
        scene_add_pass(s, (scene_pass){.target = s->output, .has_depth = true, .clear_depth = 1});
    s->rig = arena_new(&s->memory, rig);
    gltf_plan_stage(r);
    gltf_read_nodes(r);
    gltf_read_animations(r);
    gltf_read_lights(r);
    gltf_read_draws(r, pass);
    gltf_read_camera(r);
    if (!pass->draws.count)
        doc_fail(doc_root(r), "its scene has no mesh to draw");
    rig_start(s);
    if (s->rig->camera_node && !camera_place(&s->camera, &s->rig->camera_node->world))
        doc_fail(doc_root(r), "the transform of the camera's node gives it no direction");
    if (!isfinite((float)(2 * box3_radius(&s->camera.subject))))
        doc_fail(doc_root(r), "its coordinates are too large to draw");
    gltf_expose_lights(s);
    gltf_build_stage(r);
}

bool gltf_is_model(const char *path)
{
    return file_has_extension(path, ".gltf") || file_has_extension(path, ".glb") || gltf_is_convertible(path);
}

bool gltf_read(scene *s, const scene_options *options, tw_error *error)
{
    gltf_reader r = {.file = {.scene = s, .error = error},
                     .options = options,
                     .is_converted = gltf_is_convertible(s->path)};
    return doc_run(&r.file, read_model);
}
