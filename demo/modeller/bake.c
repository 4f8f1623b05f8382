/* Bakes a pattern into the three maps of a material, as JPEG to keep the file small. */
#include <stdio.h>
#include <stdlib.h>

#include <jpeglib.h>

#include "demo/modeller/model.h"

enum {
    MIN_NORMAL_SIDE = 256,
    QUALITY = 76
};

typedef vec3 map_reader(material_pattern *pattern, double u, double v, double texel);

static vec3 color_at(material_pattern *pattern, double u, double v, double texel)
{
    double d = texel / 4;
    return vec3_mix(pattern(u - d, v - d).color, pattern(u + d, v + d).color, 0.5);
}

static vec3 metal_rough_at(material_pattern *pattern, double u, double v, double texel)
{
    (void)texel;
    material_sample p = pattern(u, v);
    return (vec3){1, p.roughness, p.metallic};
}

/* A normal map's y points up the picture, against v. */
static vec3 normal_at(material_pattern *pattern, double u, double v, double texel)
{
    double d = texel / 2;
    vec3 normal = {pattern(u - d, v).height - pattern(u + d, v).height,
                   pattern(u, v + d).height - pattern(u, v - d).height, texel};
    return vec3_mix(vec3_normalize(normal), (vec3){1, 1, 1}, 0.5);
}

static int add_jpeg(model *m, uint8_t *pixels, int side)
{
    struct jpeg_error_mgr errors;
    struct jpeg_compress_struct jpeg = {.err = jpeg_std_error(&errors)};
    unsigned char *data = NULL;
    unsigned long size = 0;
    jpeg_create_compress(&jpeg);
    jpeg_mem_dest(&jpeg, &data, &size);
    jpeg.image_width = jpeg.image_height = side;
    jpeg.input_components = 3;
    jpeg.in_color_space = JCS_RGB;
    jpeg_set_defaults(&jpeg);
    jpeg_set_quality(&jpeg, QUALITY, TRUE);
    jpeg.optimize_coding = TRUE;
    jpeg.comp_info[0].h_samp_factor = jpeg.comp_info[0].v_samp_factor = 1; /* a normal lives in the chroma */
    jpeg_start_compress(&jpeg, TRUE);
    for (int y = 0; y < side; y++)
        jpeg_write_scanlines(&jpeg, (JSAMPROW[]){pixels + 3 * y * side}, 1);
    jpeg_finish_compress(&jpeg);
    jpeg_destroy_compress(&jpeg);
    int view = model_add_view(m, data, size);
    free(data);
    return model_add(m, "images", json_pack("{siss}", "bufferView", view, "mimeType", "image/jpeg"));
}

static json_t *bake(model *m, material_pattern *pattern, map_reader *read, int side)
{
    uint8_t *pixels = arena_array(&m->memory, uint8_t, 3 * side * side), *out = pixels;
    for (int y = 0; y < side; y++) {
        for (int x = 0; x < side; x++) {
            float value[3];
            vec3_store(read(pattern, (x + 0.5) / side, (y + 0.5) / side, 1.0 / side), value);
            for (int c = 0; c < 3; c++)
                *out++ = (uint8_t)(CLAMP(value[c], 0, 1) * 255 + 0.5);
        }
    }
    return json_pack("{si}", "index",
                     model_add(m, "textures", json_pack("{si}", "source", add_jpeg(m, pixels, side))));
}

int model_bake_material(model *m, material_pattern *pattern, int side)
{
    json_t *color = bake(m, pattern, color_at, side);
    json_t *metal_rough = bake(m, pattern, metal_rough_at, side / 4);
    json_t *normal = bake(m, pattern, normal_at, MAX(side / 2, MIN_NORMAL_SIDE));
    return model_add(m, "materials",
                     json_pack("{s{soso}so}", "pbrMetallicRoughness", "baseColorTexture", color,
                               "metallicRoughnessTexture", metal_rough, "normalTexture", normal));
}
