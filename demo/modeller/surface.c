/* Samples a parametric surface on a grid. Normals and tangents come from small steps along it. */
#include "demo/modeller/model.h"

enum {
    UNSIGNED_BYTE = 5121,
    UNSIGNED_SHORT = 5123,
    FLOAT = 5126
};

typedef struct vertices {
    float (*positions)[3], (*normals)[3], (*tangents)[4], (*uvs)[2];
    uint8_t (*colors)[4];
    box3 bounds;
} vertices;

static vec3 step_along(const surface *sheet, double s, double t, double ds, double dt)
{
    return vec3_subtract(sheet->shape(sheet->context, s + ds, t + dt).position,
                         sheet->shape(sheet->context, s - ds, t - dt).position);
}

static void sample(const surface *sheet, double s, double t, vertices *out, int i)
{
    /* At its ends a sheet may close to a point, which has no direction of its own. */
    double step = 1e-4, inner_t = CLAMP(t, 10 * step, 1 - 10 * step);
    vec3 tangent = vec3_normalize(step_along(sheet, s, inner_t, step, 0));
    vec3 normal = vec3_normalize(vec3_cross(tangent, step_along(sheet, s, inner_t, 0, step)));
    surface_point point = sheet->shape(sheet->context, s, t);
    vec3 tint = sheet->tint(sheet->context, s, t, point.position, normal);

    vec3_store(point.position, out->positions[i]);
    vec3_store(normal, out->normals[i]);
    vec3_store(tangent, out->tangents[i]);
    out->tangents[i][3] = 1;
    out->uvs[i][0] = (float)point.u;
    out->uvs[i][1] = (float)point.v;
    double rgba[4] = {tint.x, tint.y, tint.z, 1};
    for (int c = 0; c < 4; c++)
        out->colors[i][c] = (uint8_t)(CLAMP(rgba[c], 0, 1) * 255 + 0.5);
    box3_include(&out->bounds, vec3_load(out->positions[i]));
}

static json_t *accessor(model *m, const void *data, int count, size_t element_size, int component,
                        const char *type)
{
    return json_pack("{sisisisssb}", "bufferView", model_add_view(m, data, count * element_size), "count",
                     count, "componentType", component, "type", type, "normalized",
                     component == UNSIGNED_BYTE);
}

static void set_attribute(model *m, json_t *attributes, const char *name, json_t *source)
{
    json_object_set_new(attributes, name, json_integer(model_add(m, "accessors", source)));
}

static int add_indices(model *m, const surface *sheet)
{
    int count = 6 * sheet->columns * sheet->rows, stride = sheet->columns + 1;
    const int quad_indices[6] = {0, 1, stride + 1, 0, stride + 1, stride};
    uint16_t *indices = arena_array(&m->memory, uint16_t, count);
    for (int i = 0; i < count; i++)
        indices[i] = i / 6 / sheet->columns * stride + i / 6 % sheet->columns + quad_indices[i % 6];
    return model_add(m, "accessors", accessor(m, indices, count, sizeof *indices, UNSIGNED_SHORT, "SCALAR"));
}

json_t *model_tessellate(model *m, const surface *sheet)
{
    int count = (sheet->columns + 1) * (sheet->rows + 1);
    vertices v = {.bounds = box3_empty()};
    v.positions = arena_alloc(&m->memory, count, sizeof *v.positions);
    v.normals = arena_alloc(&m->memory, count, sizeof *v.normals);
    v.tangents = arena_alloc(&m->memory, count, sizeof *v.tangents);
    v.uvs = arena_alloc(&m->memory, count, sizeof *v.uvs);
    v.colors = arena_alloc(&m->memory, count, sizeof *v.colors);
    for (int row = 0, i = 0; row <= sheet->rows; row++) {
        for (int column = 0; column <= sheet->columns; column++)
            sample(sheet, (double)column / sheet->columns, (double)row / sheet->rows, &v, i++);
    }

    json_t *attributes = json_object();
    json_t *positions = accessor(m, v.positions, count, sizeof *v.positions, FLOAT, "VEC3");
    vec3 low = v.bounds.low, high = v.bounds.high;
    json_object_update_new(
        positions, json_pack("{s[fff]s[fff]}", "min", low.x, low.y, low.z, "max", high.x, high.y, high.z));
    set_attribute(m, attributes, "POSITION", positions);
    set_attribute(m, attributes, "NORMAL", accessor(m, v.normals, count, sizeof *v.normals, FLOAT, "VEC3"));
    set_attribute(m, attributes, "COLOR_0",
                  accessor(m, v.colors, count, sizeof *v.colors, UNSIGNED_BYTE, "VEC4"));
    if (sheet->textured) {
        set_attribute(m, attributes, "TANGENT",
                      accessor(m, v.tangents, count, sizeof *v.tangents, FLOAT, "VEC4"));
        set_attribute(m, attributes, "TEXCOORD_0", accessor(m, v.uvs, count, sizeof *v.uvs, FLOAT, "VEC2"));
    }
    return json_pack("{sosi}", "attributes", attributes, "indices", add_indices(m, sheet));
}
