/* EXT_meshopt_compression, through the meshoptimizer library, which is loaded when it is first needed. The
 * library checks the data, but only asserts that its arguments are valid. */
#include <meshoptimizer.h>

#include "base/os/library.h"
#include "client/load/gltf/reader.h"

/* clang-format off */
#define MESHOPT_SYMBOLS(X) \
    X(meshopt_decode, VertexBuffer) X(meshopt_decode, IndexBuffer) X(meshopt_decode, IndexSequence) \
    X(meshopt_decode, FilterOct) X(meshopt_decode, FilterQuat) X(meshopt_decode, FilterExp)
/* clang-format on */

enum {
    MAX_STRIDE = 256
};

typedef LIBRARY_TABLE(MESHOPT_SYMBOLS) meshopt_library;

static bool is(doc_value object, const char *key, const char *text)
{
    return strcmp(doc_text(doc_member(object, key), "NONE"), text) == 0;
}

static void unfilter(const meshopt_library *meshopt, doc_value compression, void *data, size_t count,
                     size_t stride)
{
    if (is(compression, "filter", "OCTAHEDRAL") && (stride == 4 || stride == 8))
        meshopt->FilterOct(data, count, stride);
    else if (is(compression, "filter", "QUATERNION") && stride == 8)
        meshopt->FilterQuat(data, count, stride);
    else if (is(compression, "filter", "EXPONENTIAL") && stride % 4 == 0)
        meshopt->FilterExp(data, count, stride);
    else if (!is(compression, "filter", "NONE"))
        doc_fail(compression, "its filter is not supported, or does not suit a stride of %zu", stride);
}

static gltf_bytes decode(doc_value compression)
{
    meshopt_library meshopt;
    if (!LIBRARY_LOAD(&meshopt, MESHOPT_SYMBOLS, "libmeshoptimizer.so.2d", "libmeshoptimizer.so"))
        doc_fail(compression,
                 "it needs the library meshoptimizer; install it (libmeshoptimizer2d on Debian and Ubuntu)");
    size_t count = doc_unsigned(doc_required(compression, "count"), 0);
    size_t stride = doc_unsigned(doc_required(compression, "byteStride"), 0);
    bool is_index = stride == 2 || stride == 4;
    __typeof__(meshopt.VertexBuffer) expand = NULL;
    if (is(compression, "mode", "ATTRIBUTES") && stride && stride % 4 == 0 && stride <= MAX_STRIDE)
        expand = meshopt.VertexBuffer;
    else if (is(compression, "mode", "TRIANGLES") && is_index && count % 3 == 0)
        expand = meshopt.IndexBuffer;
    else if (is(compression, "mode", "INDICES") && is_index)
        expand = meshopt.IndexSequence;
    else
        doc_fail(compression, "its mode, count and byteStride do not go together");
    gltf_bytes packed = gltf_range_bytes(compression);
    uint8_t *data = gltf_allocate(compression, &compression.reader->scene->bulk, count, stride);
    if (expand(data, count, stride, packed.data, packed.size) != 0)
        doc_fail(compression, "its data is damaged, or needs a newer version of the library meshoptimizer");
    unfilter(&meshopt, compression, data, count, stride);
    return (gltf_bytes){data, count * stride};
}

gltf_bytes gltf_decode_meshopt(doc_value compression)
{
    void **cached = gltf_cached(compression, 0);
    if (!*cached) {
        gltf_bytes bytes = decode(compression);
        *cached = arena_copy(&compression.reader->scratch, &bytes, sizeof bytes);
    }
    return *(gltf_bytes *)*cached;
}
