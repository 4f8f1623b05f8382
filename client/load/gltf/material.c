/* Turns a glTF material into the constants, textures and uniforms of client/shaders/model.frag. */
#include "client/load/gltf/reader.h"
#include "client/shaders/model.h"
#include "client/shaders/shaders.h"

/* The shader's tilewave_material block. */
typedef struct material_block {
    float base_color[4];
    float emissive[3];
    float alpha_cutoff;
    float metallic, roughness, normal_scale, occlusion_strength;
    float uv_rows[MODEL_MAP_COUNT][2][4];
} material_block;

static const struct {
    const char *key;
    bool in_pbr; /* a member of pbrMetallicRoughness, not of the material itself */
    scene_format format;
} maps[MODEL_MAP_COUNT] = {
    [MODEL_BASE_COLOR_MAP] = {"baseColorTexture", true, SCENE_SRGBA8},
    [MODEL_METAL_ROUGH_MAP] = {"metallicRoughnessTexture", true, SCENE_RGBA8},
    [MODEL_NORMAL_MAP] = {"normalTexture", false, SCENE_RGBA8},
    [MODEL_OCCLUSION_MAP] = {"occlusionTexture", false, SCENE_RGBA8},
    [MODEL_EMISSIVE_MAP] = {"emissiveTexture", false, SCENE_SRGBA8},
};

static void read_uv_transform(doc_value transform, float rows[2][4])
{
    double offset[2] = {0, 0}, scale[2] = {1, 1};
    doc_numbers(doc_member(transform, "offset"), offset, 2);
    doc_numbers(doc_member(transform, "scale"), scale, 2);
    double rotation = doc_number(doc_member(transform, "rotation"), 0);
    double sine = angle_sin(rotation), cosine = angle_cos(rotation);
    vec3_store((vec3){cosine * scale[0], sine * scale[1], offset[0]}, rows[0]);
    vec3_store((vec3){-sine * scale[0], cosine * scale[1], offset[1]}, rows[1]);
}

static void read_map(doc_value info, int map, scene_material *material, material_block *block)
{
    doc_value transform = gltf_extension(info, "KHR_texture_transform");
    uint32_t uv_set = doc_unsigned(doc_member(info, "texCoord"), 0);
    uv_set = doc_unsigned(doc_member(transform, "texCoord"), uv_set);
    if (uv_set > 1) {
        scene_warn(info.reader->scene, "%s is left out: only two sets of texture coordinates are read",
                   info.json_path);
        return;
    }
    material->textures[map] =
        gltf_read_texture(gltf_follow(doc_required(info, "index"), "textures"), maps[map].format);
    if (material->textures[map].image)
        material->program.constants[map] =
            MAP_PRESENT | (uv_set ? MAP_SECOND_UV : 0) | (transform.json ? MAP_TRANSFORMED : 0);
    read_uv_transform(transform, block->uv_rows[map]);
}

static float read_share(doc_value object, const char *key)
{
    double share = doc_number(doc_member(object, key), 1);
    return (float)CLAMP(share, 0, 1);
}

static void read_factors(doc_value source, doc_value pbr, material_block *block)
{
    double base_color[4] = {1, 1, 1, 1}, emissive[3] = {0, 0, 0};
    doc_numbers(doc_member(pbr, "baseColorFactor"), base_color, 4);
    doc_numbers(doc_member(source, "emissiveFactor"), emissive, 3);
    doc_value glow = gltf_extension(source, "KHR_materials_emissive_strength");
    double strength = doc_number(doc_member(glow, "emissiveStrength"), 1);
    for (int i = 0; i < 4; i++)
        block->base_color[i] = (float)base_color[i];
    for (int i = 0; i < 3; i++)
        block->emissive[i] = (float)(emissive[i] * strength);
    block->alpha_cutoff = (float)doc_number(doc_member(source, "alphaCutoff"), 0.5);
    block->metallic = read_share(pbr, "metallicFactor");
    block->roughness = read_share(pbr, "roughnessFactor");
    block->normal_scale = (float)doc_number(doc_member(doc_member(source, "normalTexture"), "scale"), 1);
    block->occlusion_strength = read_share(doc_member(source, "occlusionTexture"), "strength");
}

static scene_program read_program(doc_value source, uint32_t flags)
{
    doc_value mode_value = doc_member(source, "alphaMode");
    const char *mode = doc_text(mode_value, "OPAQUE");
    bool blended = strcmp(mode, "BLEND") == 0, masked = strcmp(mode, "MASK") == 0;
    if (!blended && !masked && strcmp(mode, "OPAQUE") != 0)
        doc_fail(mode_value, "'%s' is not OPAQUE, MASK or BLEND", mode);
    /* Other formats have no rule for which side is the front. */
    bool double_sided = doc_flag(doc_member(source, "doubleSided")) || gltf_of(source.reader)->is_converted;
    flags |= (masked ? MODEL_MASKED : 0) | (double_sided ? MODEL_DOUBLE_SIDED : 0);
    flags |= gltf_extension(source, "KHR_materials_unlit").json ? MODEL_UNLIT : 0;
    return (scene_program){.vertex = &shader_model_vert,
                           .fragment = &shader_model_frag,
                           .constants[MODEL_FLAGS] = flags,
                           .constants[MODEL_LIGHT_COUNT] = source.reader->scene->lights.count,
                           .blend = blended ? SCENE_BLEND_OVER : SCENE_OPAQUE,
                           .cull = double_sided ? SCENE_CULL_NONE : SCENE_CULL_BACK,
                           .depth_test = true,
                           .depth_write = !blended};
}

static scene_material *read_material(doc_value source, uint32_t flags)
{
    scene *s = source.reader->scene;
    material_block *block = arena_new(&s->memory, material_block);
    scene_material material = {
        .program = read_program(source, flags), .uniforms = block, .uniform_size = sizeof *block};
    doc_value pbr = doc_member(source, "pbrMetallicRoughness");
    read_factors(source, pbr, block);
    for (int map = 0; map < MODEL_MAP_COUNT; map++) {
        doc_value info = doc_member(maps[map].in_pbr ? pbr : source, maps[map].key);
        if (info.json)
            read_map(info, map, &material, block);
    }
    return scene_add_material(s, material);
}

/* Tangents mean nothing without normals; points and lines without normals have no side to light. */
static uint32_t flags_for_mesh(const scene_mesh *mesh)
{
    uint32_t flags = mesh->attributes[SCENE_COLOR] ? MODEL_HAS_COLORS : 0;
    if (mesh->attributes[SCENE_NORMAL])
        return flags | MODEL_HAS_NORMALS | (mesh->attributes[SCENE_TANGENT] ? MODEL_HAS_TANGENTS : 0);
    return flags | (mesh->topology == SCENE_TRIANGLES ? 0 : MODEL_UNLIT);
}

const scene_material *gltf_read_material(doc_value primitive, const scene_mesh *mesh)
{
    doc_value source = gltf_follow(doc_member(primitive, "material"), "materials");
    uint32_t flags = flags_for_mesh(mesh);
    void **cached = gltf_cached(source, flags);
    if (!*cached)
        *cached = read_material(source, flags);
    return *cached;
}
