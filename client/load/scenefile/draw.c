/* One draw of a scene file: its shaders, its fixed-function state, and where its mesh stands. */
#include <math.h>

#include "base/text.h"
#include "client/load/common/shader.h"
#include "client/load/scenefile/reader.h"
#include "client/shaders/shaders.h"

enum {
    MAX_PATCH_VERTICES = 32 /* the least that Vulkan lets a device have */
};

static scenefile_shader reflect(doc_value any, const char *name, const glsl_spirv *spirv)
{
    scenefile_shader shader = {.name = name};
    glsl_reflect(&any.reader->scratch, spirv, &shader.module);
    return shader;
}

/* The names of the uniforms that the draw has values for. */
static const char *given_names(doc_value draw)
{
    text_buffer names = {0};
    json_t *uniforms = doc_member(draw, "uniforms").json;
    for (void *member = json_object_iter(uniforms); member; member = json_object_iter_next(uniforms, member))
        text_print(&draw.reader->scratch, &names, "%s ", json_object_iter_key(member));
    return names.count ? names.data : "";
}

static scenefile_shader compile(doc_value draw, doc_value file, glsl_stage stage, bool converts_depth)
{
    if (!file.json)
        return (scenefile_shader){0};
    scenefile_reader *r = scenefile_of(file);
    arena *scratch = &r->file.scratch;
    const char *path = scenefile_path(file), *given = given_names(draw);
    const char *key = arena_printf(scratch, "%d%d%s\n%s", stage, converts_depth, given, path);
    void **slot = hash_map_slot(scratch, &r->compiled, key, strlen(key));
    if (!*slot) {
        glsl_request request = {.shader.path = path,
                                .common.path = r->common,
                                .stage = stage,
                                .purpose = GLSL_FOR_SCENE_FILE,
                                .given = given,
                                .converts_depth = converts_depth,
                                .flips_point_coord = r->file.scene->bottom_up};
        *slot = arena_new(scratch, glsl_result);
        if (!scene_compile(r->file.scene, r->options, scratch, request, *slot, r->file.error))
            longjmp(r->file.failed, 1); /* editors want a compile error to start with its file and line */
    }
    const glsl_result *compiled = *slot;
    scenefile_shader shader = reflect(file, path, &compiled->spirv);
    shader.states_locations = compiled->states_locations;
    shader.is_for_opengl = compiled->is_for_opengl;
    shader.has_opengl_depth = stage == GLSL_FRAGMENT && compiled->is_for_opengl;
    return shader;
}

/* Draws whose shaders are linked alike share them, and so share a pipeline. */
static const glsl_spirv *keep(scenefile_reader *r, const scenefile_shader *shader)
{
    if (!shader->name)
        return NULL;
    const glsl_spirv *spirv = &shader->module.spirv;
    size_t size = spirv->word_count * sizeof *spirv->words;
    arena *memory = &r->file.scene->memory;
    void **slot = hash_map_slot(&r->file.scratch, &r->linked, spirv->words, size);
    if (!*slot) {
        glsl_spirv kept = {arena_copy(memory, spirv->words, size), spirv->word_count, spirv->expects_zeros};
        *slot = arena_copy(memory, &kept, sizeof kept);
    }
    return *slot;
}

static void read_depth(doc_value depth, bool fallback, scene_program *program)
{
    if (!json_is_object(depth.json)) {
        program->depth_test = program->depth_write = scenefile_flag(depth, fallback);
        return;
    }
    scenefile_check_keys(depth, "compare write");
    program->depth_test = true;
    program->depth_write = scenefile_flag(doc_member(depth, "write"), true);
    program->depth_compare =
        scenefile_choice(doc_member(depth, "compare"),
                         "less-equal less equal not-equal greater-equal greater always never", 0);
}

static scene_program read_state(doc_value draw)
{
    scene_program program = {
        .keeps_constants = true,
        .blend = scenefile_choice(doc_member(draw, "blend"), "none alpha add premultiplied multiply", 0),
        .cull = scenefile_choice(doc_member(draw, "cull"), "none back front", 0)};
    read_depth(doc_member(draw, "depth"), doc_member(draw, "mesh").json, &program);
    doc_value patch = doc_member(draw, "patch_vertices");
    double count = patch.json ? doc_number(patch, 0) : 0;
    if (patch.json && (count != floor(count) || count < 1 || count > MAX_PATCH_VERTICES))
        doc_fail(patch, "a patch has from 1 to %d vertices", MAX_PATCH_VERTICES);
    if (patch.json && !doc_member(draw, "tess_control").json)
        doc_fail(patch, "only a draw with tessellation shaders has patches");
    program.patch_vertices = (uint32_t)count;
    return program;
}

static mat4 read_transform(doc_value value)
{
    if (json_is_array(value.json)) {
        double numbers[16];
        mat4 matrix;
        scenefile_numbers(value, numbers, 16);
        memcpy(matrix.m, numbers, sizeof numbers);
        return matrix;
    }
    scenefile_check_keys(value, "scale rotate translate");
    doc_value scale_value = doc_member(value, "scale");
    double even = json_is_number(scale_value.json) ? doc_number(scale_value, 1) : 1;
    vec3 scale = json_is_number(scale_value.json) ? (vec3){even, even, even}
                                                  : scenefile_vector(scale_value, (vec3){1, 1, 1});
    vec3 turn = vec3_scale(scenefile_vector(doc_member(value, "rotate"), (vec3){0}), M_PI / 180);
    vec3 axes[3] = {{scale.x, 0, 0}, {0, scale.y, 0}, {0, 0, scale.z}};
    for (int i = 0; i < 3; i++) {
        axes[i] = vec3_rotate(axes[i], (vec3){1, 0, 0}, turn.x);
        axes[i] = vec3_rotate(axes[i], (vec3){0, 1, 0}, turn.y);
        axes[i] = vec3_rotate(axes[i], (vec3){0, 0, 1}, turn.z);
    }
    return mat4_from_axes(axes[0], axes[1], axes[2],
                          scenefile_vector(doc_member(value, "translate"), (vec3){0}));
}

/* The stage whose gl_Position is rasterized. */
static int last_stage(doc_value draw)
{
    int stage = SCENEFILE_GEOMETRY;
    while (stage != SCENEFILE_VERTEX && !doc_member(draw, scenefile_stage_keys[stage]).json)
        stage--;
    return stage;
}

static scene_material link_material(doc_value draw, const scene_pass *pass, bool converts_depth,
                                    scenefile_shader shaders[])
{
    for (int stage = SCENEFILE_VERTEX; stage < SCENEFILE_FRAGMENT; stage++) {
        shaders[stage] = compile(draw, doc_member(draw, scenefile_stage_keys[stage]), GLSL_VERTEX + stage,
                                 converts_depth && stage == last_stage(draw));
        if (!shaders[stage].name && stage == SCENEFILE_VERTEX)
            shaders[stage] = doc_member(draw, "mesh").json
                                 ? reflect(draw, "the built-in vertex shader", &shader_mesh_vert)
                                 : reflect(draw, "a draw without a mesh", &shader_full_screen_vert);
        shaders[stage].has_opengl_depth = converts_depth;
    }
    shaders[SCENEFILE_FRAGMENT] = compile(draw, doc_required(draw, "fragment"), GLSL_FRAGMENT, false);

    scene_material material = {.program = read_state(draw)};
    scenefile_link_attributes(draw, &shaders[SCENEFILE_VERTEX]);
    scenefile_link_stages(draw, shaders);
    scenefile_bind_textures(draw, shaders, pass, &material);
    scenefile_bind_uniforms(draw, shaders, &material);
    return material;
}

/* An OpenGL vertex shader gets OpenGL's projection, and its z is converted to Vulkan's range. Those two steps
 * cancel but for their rounding, so a shader that does nothing in between is spared both. Its depths then
 * have the same bits as those of any other shader that draws the same surface. */
static scene_material read_material(doc_value draw, const scene_pass *pass, scenefile_shader shaders[])
{
    scene_material material = link_material(draw, pass, false, shaders);
    const scenefile_shader *vertex = &shaders[SCENEFILE_VERTEX], *last = &shaders[last_stage(draw)];
    bool can_convert = doc_member(draw, "vertex").json; /* the built-in ones give Vulkan's depths */
    if (can_convert && last->is_for_opengl &&
        (last != vertex || !scenefile_only_projects(draw, vertex, &material)))
        material = link_material(draw, pass, true, shaders);
    material.program.vertex = keep(scenefile_of(draw), vertex);
    material.program.tess_control = keep(scenefile_of(draw), &shaders[SCENEFILE_TESS_CONTROL]);
    material.program.tess_evaluation = keep(scenefile_of(draw), &shaders[SCENEFILE_TESS_EVALUATION]);
    material.program.has_lower_left_domain = shaders[SCENEFILE_TESS_EVALUATION].is_for_opengl;
    material.program.geometry = keep(scenefile_of(draw), &shaders[SCENEFILE_GEOMETRY]);
    material.program.fragment = keep(scenefile_of(draw), &shaders[SCENEFILE_FRAGMENT]);
    return material;
}

void scenefile_read_draw(doc_value draw, scene_pass *pass)
{
    scene *s = draw.reader->scene;
    scenefile_shader shaders[SCENEFILE_STAGE_COUNT];
    scene_material material = read_material(draw, pass, shaders);
    bool is_for_opengl =
        shaders[doc_member(draw, "vertex").json ? SCENEFILE_VERTEX : SCENEFILE_FRAGMENT].is_for_opengl;
    bool last_vertex_provokes = is_for_opengl && scenefile_reads_flat(&shaders[SCENEFILE_FRAGMENT]);
    /* Later stages see the order of a mesh's vertices and make their own, so only the device can help there.
     */
    if (last_stage(draw) != SCENEFILE_VERTEX) {
        material.program.last_vertex_provokes = last_vertex_provokes;
        last_vertex_provokes = false;
    }
    mat4 transform = read_transform(doc_member(draw, "transform"));
    pass->has_depth |= material.program.depth_test;
    /* Each part has a material of its own, to hold its matrices. */
    const scenefile_draws *parts = scenefile_read_mesh(doc_member(draw, "mesh"));
    array_foreach (part, parts) {
        scenefile_link_primitives(draw, shaders, part->mesh ? part->mesh->topology : SCENE_TRIANGLES);
        material.uniforms = arena_copy(&s->memory, material.uniforms, material.uniform_size);
        scene_draw placed = {.mesh = part->mesh,
                             .material = scene_add_material(s, material),
                             .transform = mat4_multiply(&transform, &part->transform)};
        doc_add_draw(draw, pass, &placed);
        scenefile_of(draw)->has_meshes |= part->mesh != NULL;
        if (last_vertex_provokes)
            pass->draws.data[pass->draws.count - 1].mesh = scenefile_put_last_vertex_first(draw, part->mesh);
    }
}
