/* KHR_draco_mesh_compression. A compressed primitive's accessors have no buffer views. We decode it in a
 * child process, and note each array under its accessor, where accessor.c finds it. */
#include <errno.h>

#include "base/process/subprocess.h"
#include "client/load/gltf/draco_decoder.h"
#include "client/load/gltf/reader.h"

enum {
    FREE_SECONDS = 2,
    SECONDS_PER_MIB = 20,
    GL_UNSIGNED_INT = 5125
};

/* The key for gltf_cached, which no way of unpacking an accessor has. */
static const uint64_t decoded_variant = UINT64_MAX;

typedef struct request {
    gltf_bytes packed;
    ARRAY(draco_attribute) attributes;
    ARRAY(doc_value) accessors; /* one for each */
} request;

const gltf_bytes *gltf_decoded_bytes(doc_value accessor)
{
    return *gltf_cached(accessor, decoded_variant);
}

static void answer(void *context, FILE *out)
{
    const request *asked = context;
    draco_decode(asked->packed.data, asked->packed.size, asked->attributes.data, asked->attributes.count,
                 out);
}

static request list_attributes(doc_value primitive, doc_value compression)
{
    arena *scratch = &primitive.reader->scratch;
    request asked = {
        .packed = gltf_view_bytes(gltf_follow(doc_required(compression, "bufferView"), "bufferViews"))};
    doc_value ids = doc_required(compression, "attributes");
    for (void *each = json_object_iter(ids.json); each; each = json_object_iter_next(ids.json, each)) {
        const char *name = json_object_iter_key(each);
        doc_value accessor =
            gltf_follow(doc_member(doc_required(primitive, "attributes"), name), "accessors");
        if (!accessor.json || !gltf_component_size(accessor))
            continue;
        array_push(scratch, &asked.accessors, accessor);
        array_push(scratch, &asked.attributes,
                   (draco_attribute){doc_unsigned(doc_member(ids, name), 0),
                                     doc_unsigned(doc_member(accessor, "componentType"), 0),
                                     gltf_component_count(accessor)});
    }
    return asked;
}

/* Gives an accessor the next `count` elements of the answer. Exporters often state other counts than Draco's.
 */
static void hand_out(doc_value accessor, uint32_t count, gltf_bytes *rest)
{
    gltf_bytes bytes = {rest->data,
                        (size_t)count * gltf_component_size(accessor) * gltf_component_count(accessor)};
    if (bytes.size > rest->size)
        doc_fail(accessor, "the Draco data has no such attribute");
    uint8_t *kept = gltf_allocate(accessor, &accessor.reader->scene->bulk, bytes.size, 1);
    bytes.data = memcpy(kept, bytes.data, bytes.size);
    *rest = (gltf_bytes){rest->data + bytes.size, rest->size - bytes.size};
    *gltf_cached(accessor, decoded_variant) = arena_copy(&accessor.reader->scratch, &bytes, sizeof bytes);
    json_object_set_new(accessor.json, "count", json_real(count));
}

void gltf_decode_draco(doc_value primitive)
{
    doc_value compression = gltf_extension(primitive, "KHR_draco_mesh_compression");
    doc_value positions =
        gltf_follow(doc_member(doc_required(primitive, "attributes"), "POSITION"), "accessors");
    if (!compression.json || doc_member(positions, "bufferView").json) /* the same data, uncompressed */
        return;
    request asked = list_attributes(primitive, compression);
    text_buffer output = {0};
    subprocess_budget budget = {FREE_SECONDS +
                                    SECONDS_PER_MIB * (double)asked.packed.size / (double)scene_mebibytes(1),
                                SUBPROCESS_MEMORY};
    subprocess_outcome outcome = subprocess_run(&primitive.reader->scratch, answer, &asked, budget, &output);
    if (outcome == SUBPROCESS_NOT_STARTED)
        doc_fail(compression, "cannot start a process to decode it: %s", strerror(errno));
    draco_counts counts = {0};
    if (outcome == SUBPROCESS_DONE)
        memcpy(&counts, output.data, sizeof counts);
    if (!counts.vertices)
        doc_fail(compression, "its data is damaged, or too large to decode");

    gltf_bytes rest = {(const uint8_t *)output.data + sizeof counts, output.count - sizeof counts};
    doc_value indices = gltf_follow(doc_required(primitive, "indices"), "accessors");
    doc_required(indices, "componentType");
    json_object_set_new(indices.json, "componentType", json_real(GL_UNSIGNED_INT));
    json_object_set_new(primitive.json, "mode", json_null()); /* even a strip comes back as a list */
    hand_out(indices, counts.indices, &rest);
    for (size_t i = 0; i < asked.accessors.count; i++)
        hand_out(asked.accessors.data[i], counts.vertices, &rest);
}
