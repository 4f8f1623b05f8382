/* Turns a glTF material into the constants, textures and uniforms of the shaders in client/shaders. */
#include "client/load/gltf/material.h"

#include "client/shaders/shaders.h"

static const char core[] = "pbrMetallicRoughness";

static const struct {
    const char
        *owner; /* an extension's name after "KHR_materials_", `core`, or NULL for the material itself */
    const char *key;
    int map;
    bool is_srgb;
} maps[] = {
    {core, "baseColorTexture", MODEL_BASE_COLOR_MAP, true},
    {core, "metallicRoughnessTexture", MODEL_METAL_ROUGH_MAP, false},
    {"pbrSpecularGlossiness", "diffuseTexture", MODEL_BASE_COLOR_MAP, true},
    {"pbrSpecularGlossiness", "specularGlossinessTexture", MODEL_METAL_ROUGH_MAP, true},
    {NULL, "normalTexture", MODEL_NORMAL_MAP, false},
    {NULL, "occlusionTexture", MODEL_OCCLUSION_MAP, false},
    {NULL, "emissiveTexture", MODEL_EMISSIVE_MAP, true},
    {"transmission", "transmissionTexture", MODEL_TRANSMISSION_MAP, false},
    {"volume", "thicknessTexture", MODEL_THICKNESS_MAP, false},
    {"specular", "specularTexture", MODEL_SPECULAR_MAP, false},
    {"specular", "specularColorTexture", MODEL_SPECULAR_COLOR_MAP, true},
    {"clearcoat", "clearcoatTexture", MODEL_COAT_MAP, false},
    {"clearcoat", "clearcoatRoughnessTexture", MODEL_COAT_ROUGHNESS_MAP, false},
    {"clearcoat", "clearcoatNormalTexture", MODEL_COAT_NORMAL_MAP, false},
    {"sheen", "sheenColorTexture", MODEL_SHEEN_COLOR_MAP, true},
    {"sheen", "sheenRoughnessTexture", MODEL_SHEEN_ROUGHNESS_MAP, false},
    {"iridescence", "iridescenceTexture", MODEL_IRIDESCENCE_MAP, false},
    {"iridescence", "iridescenceThicknessTexture", MODEL_FILM_THICKNESS_MAP, false},
    {"anisotropy", "anisotropyTexture", MODEL_ANISOTROPY_MAP, false},
    {"diffuse_transmission", "diffuseTransmissionTexture", MODEL_TRANSLUCENCY_MAP, false},
    {"diffuse_transmission", "diffuseTransmissionColorTexture", MODEL_TRANSLUCENCY_COLOR_MAP, true},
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

/* The texture that a map is to have, or BINDING_TEXTURE_COUNT if there is none left. */
static uint32_t choose_texture(const scene_material *material, int map)
{
    uint32_t texture = map < MODEL_CORE_MAP_COUNT ? (uint32_t)map : BINDING_BASIC_TEXTURES;
    while (texture >= BINDING_BASIC_TEXTURES && texture < BINDING_TEXTURE_COUNT &&
           material->textures[texture].image)
        texture++;
    return texture;
}

static void read_map(doc_value info, int map, bool is_srgb, scene_material *material, material_block *block)
{
    doc_value transform = gltf_extension(info, "KHR_texture_transform");
    uint32_t uv_set = doc_unsigned(doc_member(info, "texCoord"), 0), texture = choose_texture(material, map);
    uv_set = doc_unsigned(doc_member(transform, "texCoord"), uv_set);
    if (uv_set > 1 || texture == BINDING_TEXTURE_COUNT) {
        scene_warn(info.reader->scene, "%s is left out: %s", info.json_path,
                   uv_set > 1 ? "only two sets of texture coordinates are read"
                              : "a material's extensions may have 8 maps");
        return;
    }
    material->textures[texture] = gltf_read_texture(gltf_follow(doc_required(info, "index"), "textures"),
                                                    is_srgb ? SCENE_SRGBA8 : SCENE_RGBA8);
    read_uv_transform(transform, block->uv_rows[map]);
    if (!material->textures[texture].image)
        return;
    uint32_t use = MAP_PRESENT | (uv_set ? MAP_SECOND_UV : 0) | (transform.json ? MAP_TRANSFORMED : 0);
    int layer = map - MODEL_CORE_MAP_COUNT;
    if (layer < 0)
        material->program.constants[map] = use;
    else
        material->program.constants[MODEL_LAYER_MAPS + layer / 4] |=
            (use | (texture - BINDING_BASIC_TEXTURES) << MAP_SLOT_SHIFT) << layer % 4 * MAP_BITS;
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
    block->metallic = gltf_read_share(pbr, "metallicFactor", 1);
    block->roughness = gltf_read_share(pbr, "roughnessFactor", 1);
    block->normal_scale = (float)doc_number(doc_member(doc_member(source, "normalTexture"), "scale"), 1);
    block->occlusion_strength = gltf_read_share(doc_member(source, "occlusionTexture"), "strength", 1);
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
    flags |=
        (blended ? MODEL_BLENDED : 0) | (masked ? MODEL_MASKED : 0) | (double_sided ? MODEL_DOUBLE_SIDED : 0);
    flags |= gltf_extension(source, "KHR_materials_unlit").json ? MODEL_UNLIT : 0;
    bool is_layered = flags >= MODEL_SPECULAR_GLOSSINESS;
    return (scene_program){.vertex = &shader_model_vert,
                           .fragment = is_layered ? &shader_layered_frag : &shader_model_frag,
                           .constants[MODEL_FLAGS] = flags,
                           .constants[MODEL_LIGHT_COUNT] = source.reader->scene->lights.count,
                           .blend = !blended     ? SCENE_OPAQUE
                                    : is_layered ? SCENE_BLEND_PREMULTIPLIED
                                                 : SCENE_BLEND_OVER,
                           .cull = double_sided ? SCENE_CULL_NONE : SCENE_CULL_BACK,
                           .depth_test = true,
                           .depth_write = !blended};
}

static scene_material *read_material(doc_value source, uint32_t flags)
{
    scene *s = source.reader->scene;
    material_block *block = arena_new(&s->memory, material_block);
    /* The core's values are a fallback for viewers that lack specular-glossiness. */
    doc_value pbr = gltf_material_extension(source, "pbrSpecularGlossiness").json
                        ? (doc_value){source.reader, NULL, ""}
                        : doc_member(source, core);
    read_factors(source, pbr, block);
    flags |= gltf_read_layers(source, block) | gltf_of(source.reader)->stage_flags;
    scene_material material = {
        .program = read_program(source, flags), .uniforms = block, .uniform_size = sizeof *block};
    material.has_many_textures = material.program.fragment == &shader_layered_frag;
    for (size_t i = 0; i < COUNT_OF(maps); i++) {
        doc_value owner = maps[i].owner == core ? pbr
                          : maps[i].owner       ? gltf_material_extension(source, maps[i].owner)
                                                : source;
        if (doc_member(owner, maps[i].key).json)
            read_map(doc_member(owner, maps[i].key), maps[i].map, maps[i].is_srgb, &material, block);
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

/* The index of the primitive's material, which the user's variant may replace. */
static doc_value choose_material(doc_value primitive)
{
    const json_t *chosen = gltf_of(primitive.reader)->variant;
    doc_value variants =
        doc_member(gltf_material_extension(doc_root(primitive.reader), "variants"), "variants");
    doc_value mappings = doc_member(gltf_material_extension(primitive, "variants"), "mappings");
    for (size_t i = 0; chosen && i < doc_length(mappings); i++) {
        doc_value mapping = doc_item(mappings, i), indices = doc_required(mapping, "variants");
        for (size_t k = 0; k < doc_length(indices); k++) {
            if (gltf_follow_in(doc_item(indices, k), variants, "variants").json == chosen)
                return doc_required(mapping, "material");
        }
    }
    return doc_member(primitive, "material");
}

const scene_material *gltf_read_material(doc_value primitive, const scene_mesh *mesh)
{
    doc_value source = gltf_follow(choose_material(primitive), "materials");
    uint32_t flags = flags_for_mesh(mesh);
    void **cached = gltf_cached(source, flags);
    if (!*cached)
        *cached = read_material(source, flags);
    return *cached;
}
