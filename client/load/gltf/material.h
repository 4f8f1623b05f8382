/* What material.c and layers.c share. */
#pragma once

#include "client/load/gltf/reader.h"
#include "client/shaders/model.h"

/* The tilewave_material block of client/shaders/material.glsl. */
typedef struct material_block {
    float base_color[4];
    float emissive[3], alpha_cutoff;
    float metallic, roughness, normal_scale, occlusion_strength;
    float uv_rows[MODEL_MAP_COUNT][2][4];
    float specular_color[3], specular;
    float sheen_color[3], sheen_roughness;
    float attenuation[3], thickness;
    float translucency_color[3], translucency;
    float anisotropy_direction[2], anisotropy, transmission;
    float ior, dispersion, coat, coat_roughness;
    float coat_normal_scale, iridescence, film_ior, thinnest_film;
    float thickest_film, padding[3];
} material_block;

/* The extension KHR_materials_NAME of an object. */
doc_value gltf_material_extension(doc_value object, const char *name);
/* A number, brought into the range from 0 to 1. */
float gltf_read_share(doc_value object, const char *key, double fallback);
/* Reads the factors of the material's extensions, and returns the flags of those that have any effect. */
uint32_t gltf_read_layers(doc_value material, material_block *block);
