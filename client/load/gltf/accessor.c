/* Unpacks accessors, whatever their component type, stride or sparseness, into floats or integers. */
#include <math.h>

#include "client/load/gltf/reader.h"

enum {
    TYPE_BYTE = 5120,
    TYPE_UNSIGNED_BYTE = 5121,
    TYPE_SHORT = 5122,
    TYPE_UNSIGNED_SHORT = 5123,
    TYPE_UNSIGNED_INT = 5125,
    TYPE_FLOAT = 5126
};

typedef struct component_type {
    uint32_t code, size;
    bool is_signed;
} component_type;

static const component_type component_types[] = {
    {TYPE_BYTE, 1, true},          {TYPE_UNSIGNED_BYTE, 1, false},
    {TYPE_SHORT, 2, true},         {TYPE_UNSIGNED_SHORT, 2, false},
    {TYPE_UNSIGNED_INT, 4, false}, {TYPE_FLOAT, 4, true},
};

static const char *const shape_names[] = {
    [1] = "SCALAR", [2] = "VEC2", [3] = "VEC3", [4] = "VEC4", [16] = "MAT4"};

/* Elements in a buffer view, known to lie within it. */
typedef struct element_span {
    const uint8_t *data;
    size_t stride;
    const component_type *type;
} element_span;

/* The array that an accessor is unpacked into: `floats` or `integers`. */
typedef struct unpacking {
    doc_value accessor;
    const component_type *type;
    bool normalized, as_integers;
    gltf_padding padding;
    uint32_t count, stored_width, width;
    float *floats;
    uint32_t *integers;
} unpacking;

typedef enum allowed_types {
    ANY_TYPE,
    UNSIGNED_ONLY
} allowed_types;

static const component_type *read_component_type(doc_value owner, allowed_types allowed)
{
    bool unsigned_only = allowed == UNSIGNED_ONLY;
    doc_value value = doc_required(owner, "componentType");
    uint32_t code = doc_unsigned(value, 0);
    for (size_t i = 0; i < COUNT_OF(component_types); i++) {
        if (component_types[i].code == code && !(unsigned_only && component_types[i].is_signed))
            return &component_types[i];
    }
    doc_fail(value, "%u is not %s", code, unsigned_only ? "an unsigned integer type" : "a component type");
}

static element_span locate(doc_value owner, const component_type *type, uint32_t count, uint32_t width)
{
    doc_value view = gltf_follow(doc_required(owner, "bufferView"), "bufferViews");
    gltf_bytes bytes = gltf_view_bytes(view);
    size_t element = (size_t)type->size * width, offset = doc_unsigned(doc_member(owner, "byteOffset"), 0);
    size_t stride = doc_unsigned(doc_member(view, "byteStride"), 0);
    if (stride && stride < element)
        doc_fail(owner, "its elements take %zu bytes, but the stride of %s is %zu", element, view.json_path,
                 stride);
    stride = stride ? stride : element;
    size_t end = offset + (count ? (count - 1) * stride + element : 0);
    if (end > bytes.size)
        doc_fail(owner, "it ends at byte %zu of %s, which has %zu", end, view.json_path, bytes.size);
    return (element_span){bytes.data + offset, stride, type};
}

static uint32_t read_bits(const element_span *from, size_t element, uint32_t component)
{
    const uint8_t *at = from->data + element * from->stride + component * from->type->size;
    uint32_t bits = 0;
    for (uint32_t i = 0; i < from->type->size; i++)
        bits |= (uint32_t)at[i] << 8 * i;
    return bits;
}

static float to_float(const unpacking *u, uint32_t bits)
{
    if (u->type->code == TYPE_FLOAT)
        return float_from_bits(bits);
    unsigned bit_count = 8 * u->type->size;
    float value = u->type->is_signed ? (float)sign_extend(bits, bit_count) : (float)bits;
    return u->normalized ? MAX(value / (float)bit_mask(bit_count - u->type->is_signed), -1.0f) : value;
}

static void copy_element(const unpacking *u, size_t to, const element_span *from, size_t element)
{
    for (uint32_t c = 0; c < u->stored_width; c++) {
        uint32_t bits = read_bits(from, element, c);
        if (u->integers) {
            u->integers[to * u->width + c] = bits;
        } else if (u->floats) {
            /* Exporters leave NaN in the normals and tangents of collapsed triangles. */
            float value = to_float(u, bits);
            u->floats[to * u->width + c] = isfinite(value) ? value : 0;
        }
    }
}

static void apply_sparse(const unpacking *u, doc_value sparse)
{
    uint32_t count = doc_unsigned(doc_required(sparse, "count"), 0);
    if (count > u->count)
        doc_fail(sparse, "it replaces %u of the accessor's %u elements", count, u->count);
    doc_value indices = doc_required(sparse, "indices");
    element_span targets = locate(indices, read_component_type(indices, UNSIGNED_ONLY), count, 1);
    element_span values = locate(doc_required(sparse, "values"), u->type, count, u->stored_width);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t target = read_bits(&targets, i, 0);
        if (target >= u->count)
            doc_fail(indices, "index %u is past the accessor's %u elements", target, u->count);
        copy_element(u, target, &values, i);
    }
}

uint32_t gltf_component_size(doc_value accessor)
{
    return read_component_type(accessor, ANY_TYPE)->size;
}

uint32_t gltf_component_count(doc_value accessor)
{
    doc_value shape = doc_required(accessor, "type");
    for (uint32_t count = 0; count < COUNT_OF(shape_names); count++) {
        if (shape_names[count] && strcmp(doc_text(shape, ""), shape_names[count]) == 0)
            return count;
    }
    doc_fail(shape, "expected a scalar or a vector");
}

uint32_t gltf_accessor_count(doc_value index)
{
    doc_value accessor = gltf_follow(index, "accessors"), value = doc_required(accessor, "count");
    bool is_stored = doc_member(accessor, "bufferView").json || gltf_decoded_bytes(accessor);
    uint32_t count = doc_unsigned(value, 0);
    uint32_t limit = is_stored ? SCENE_MAX_ELEMENTS : SCENE_MAX_UNSTORED_ELEMENTS;
    if (count > limit)
        doc_fail(value, "%u is more than the limit of %u%s", count, limit,
                 is_stored ? "" : " for an accessor without a 'bufferView'");
    return count;
}

/* An accessor without a view starts as zeros. */
static void *unpack(doc_value index, arena *a, unpacking u)
{
    u.type = read_component_type(u.accessor, u.as_integers ? UNSIGNED_ONLY : ANY_TYPE);
    u.normalized = doc_flag(doc_member(u.accessor, "normalized"));
    const char *shape = doc_text(doc_required(u.accessor, "type"), "");
    u.stored_width = u.width - (u.padding != GLTF_EXACT && strcmp(shape, shape_names[u.width]) != 0);
    if (strcmp(shape, shape_names[u.stored_width]) != 0)
        doc_fail(index, "%s is a %s, where a %s is needed", u.accessor.json_path, shape,
                 shape_names[u.width]);

    element_span dense = {0};
    const gltf_bytes *decoded = gltf_decoded_bytes(u.accessor);
    size_t element_size = (size_t)u.type->size * u.stored_width;
    if (decoded && decoded->size != u.count * element_size)
        doc_fail(index, "%s is shared by Draco meshes that differ", u.accessor.json_path);
    if (decoded)
        dense = (element_span){decoded->data, element_size, u.type};
    else if (doc_member(u.accessor, "bufferView").json)
        dense = locate(u.accessor, u.type, u.count, u.stored_width);
    void *values = gltf_allocate(u.accessor, a, (size_t)u.count * u.width, sizeof(float));
    if (u.as_integers)
        u.integers = values;
    else
        u.floats = values;
    for (size_t i = 0; u.floats && u.padding == GLTF_PAD_WITH_ONE && i < u.count; i++)
        u.floats[(i + 1) * u.width - 1] = 1;
    for (size_t i = 0; dense.data && i < u.count; i++)
        copy_element(&u, i, &dense, i);
    doc_value sparse = doc_member(u.accessor, "sparse");
    if (sparse.json)
        apply_sparse(&u, sparse);
    return values;
}

/* Some exporters give every primitive all of a model's vertices, so an array is unpacked once. */
static const void *find_array(doc_value index, arena *a, uint32_t needed, unpacking u)
{
    u.accessor = gltf_follow(index, "accessors");
    u.count = gltf_accessor_count(index);
    if (u.count < needed)
        doc_fail(index, "%s has %u elements, where %u are needed", u.accessor.json_path, u.count, needed);
    bool is_bulk = a == &index.reader->scene->bulk;
    /* One accessor may be unpacked in several ways. The width is never 0, so neither is the key. */
    const uint8_t way[sizeof(uint64_t)] = {u.width, u.padding, u.as_integers, is_bulk};
    uint64_t key;
    memcpy(&key, way, sizeof key);
    key |= (uint64_t)u.count << 32; /* which Draco may have changed */
    void **cached = gltf_cached(u.accessor, key);
    if (!*cached)
        *cached = unpack(index, a, u);
    return *cached;
}

const float *gltf_read_floats(doc_value index, arena *a, uint32_t count, uint32_t width, gltf_padding padding)
{
    return find_array(index, a, count, (unpacking){.width = width, .padding = padding});
}

const uint32_t *gltf_read_integers(doc_value index, arena *a, uint32_t count, uint32_t width)
{
    return find_array(index, a, count, (unpacking){.width = width, .as_integers = true});
}
