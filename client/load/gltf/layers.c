/* The factors of the KHR_materials extensions, with the defaults of their specifications. */
#include <math.h>

#include "client/load/gltf/material.h"

doc_value gltf_material_extension(doc_value object, const char *name)
{
    doc_value extensions = doc_member(object, "extensions");
    if (gltf_of(object.reader)->is_converted) /* assimp makes some up, differently in each version */
        extensions.json = NULL;
    return extensions.json
               ? doc_member(extensions, arena_printf(&object.reader->scratch, "KHR_materials_%s", name))
               : extensions;
}

float gltf_read_share(doc_value object, const char *key, double fallback)
{
    double share = doc_number(doc_member(object, key), fallback);
    return (float)CLAMP(share, 0, 1);
}

static float read_amount(doc_value object, const char *key, double fallback)
{
    const double most = 1e30;
    double amount = doc_number(doc_member(object, key), fallback);
    return (float)CLAMP(amount, 0, most);
}

static void read_color(doc_value object, const char *key, double fallback, float *color, size_t count)
{
    double numbers[4] = {fallback, fallback, fallback, fallback};
    doc_numbers(doc_member(object, key), numbers, count);
    for (size_t i = 0; i < count; i++)
        color[i] = (float)MAX(numbers[i], 0);
}

/* The glossiness takes the place of the roughness, since a map scales it. */
static uint32_t read_specular_glossiness(doc_value extension, material_block *block)
{
    read_color(extension, "diffuseFactor", 1, block->base_color, 4);
    read_color(extension, "specularFactor", 1, block->specular_color, 3);
    block->roughness = gltf_read_share(extension, "glossinessFactor", 1);
    return MODEL_SPECULAR_GLOSSINESS;
}

static uint32_t read_specular(doc_value material, material_block *block)
{
    const float usual_ior = 1.5f;
    doc_value specular = gltf_material_extension(material, "specular");
    block->ior = read_amount(gltf_material_extension(material, "ior"), "ior", usual_ior);
    block->specular = gltf_read_share(specular, "specularFactor", 1);
    read_color(specular, "specularColorFactor", 1, block->specular_color, 3);
    return json_object_size(specular.json) || block->ior != usual_ior ? MODEL_SPECULAR : 0;
}

static uint32_t read_volume(doc_value material, material_block *block)
{
    doc_value volume = gltf_material_extension(material, "volume");
    double distance = doc_number(doc_member(volume, "attenuationDistance"), 0);
    read_color(volume, "attenuationColor", 1, block->attenuation, 3);
    for (int c = 0; c < 3; c++)
        block->attenuation[c] =
            distance > 0 ? (float)(-number_log2(CLAMP(block->attenuation[c], 1e-6, 1)) / MAX(distance, 1e-20))
                         : 0;
    block->thickness = read_amount(volume, "thicknessFactor", 0);
    block->dispersion = read_amount(gltf_material_extension(material, "dispersion"), "dispersion", 0);
    return block->thickness > 0 ? MODEL_VOLUME | (block->dispersion > 0 ? MODEL_DISPERSION : 0) : 0;
}

static uint32_t read_transmission(doc_value material, material_block *block)
{
    doc_value diffuse = gltf_material_extension(material, "diffuse_transmission");
    block->transmission =
        gltf_read_share(gltf_material_extension(material, "transmission"), "transmissionFactor", 0);
    block->translucency = gltf_read_share(diffuse, "diffuseTransmissionFactor", 0);
    read_color(diffuse, "diffuseTransmissionColorFactor", 1, block->translucency_color, 3);
    uint32_t flags = (block->transmission > 0 ? MODEL_TRANSMISSION : 0) |
                     (block->translucency > 0 ? MODEL_TRANSLUCENCY : 0);
    return flags ? flags | read_volume(material, block) : 0;
}

static uint32_t read_coat(doc_value coat, material_block *block)
{
    block->coat = gltf_read_share(coat, "clearcoatFactor", 0);
    block->coat_roughness = gltf_read_share(coat, "clearcoatRoughnessFactor", 0);
    block->coat_normal_scale =
        (float)doc_number(doc_member(doc_member(coat, "clearcoatNormalTexture"), "scale"), 1);
    return block->coat > 0 ? MODEL_COAT : 0;
}

static uint32_t read_sheen(doc_value sheen, material_block *block)
{
    read_color(sheen, "sheenColorFactor", 0, block->sheen_color, 3);
    block->sheen_roughness = gltf_read_share(sheen, "sheenRoughnessFactor", 0);
    return block->sheen_color[0] + block->sheen_color[1] + block->sheen_color[2] > 0 ? MODEL_SHEEN : 0;
}

static uint32_t read_iridescence(doc_value film, material_block *block)
{
    block->iridescence = gltf_read_share(film, "iridescenceFactor", 0);
    block->film_ior = fmaxf(read_amount(film, "iridescenceIor", 1.3), 1);
    block->thinnest_film = read_amount(film, "iridescenceThicknessMinimum", 100);
    block->thickest_film = read_amount(film, "iridescenceThicknessMaximum", 400);
    return block->iridescence > 0 ? MODEL_IRIDESCENCE : 0;
}

static uint32_t read_anisotropy(doc_value anisotropy, material_block *block)
{
    double rotation = doc_number(doc_member(anisotropy, "anisotropyRotation"), 0);
    block->anisotropy = gltf_read_share(anisotropy, "anisotropyStrength", 0);
    block->anisotropy_direction[0] = (float)angle_cos(rotation);
    block->anisotropy_direction[1] = (float)angle_sin(rotation);
    return block->anisotropy > 0 ? MODEL_ANISOTROPY : 0;
}

uint32_t gltf_read_layers(doc_value material, material_block *block)
{
    if (!doc_member(material, "extensions").json)
        return 0;
    doc_value glossy = gltf_material_extension(material, "pbrSpecularGlossiness");
    if (glossy.json)
        return read_specular_glossiness(glossy, block);
    if (gltf_material_extension(material, "unlit").json)
        return 0;
    return read_specular(material, block) | read_transmission(material, block) |
           read_coat(gltf_material_extension(material, "clearcoat"), block) |
           read_sheen(gltf_material_extension(material, "sheen"), block) |
           read_iridescence(gltf_material_extension(material, "iridescence"), block) |
           read_anisotropy(gltf_material_extension(material, "anisotropy"), block);
}
