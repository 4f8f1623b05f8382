/* The one file in C++, because Draco has no other interface. */
#include "client/load/gltf/draco_decoder.h"

#include <draco/compression/decode.h>

template <typename T>
static void write_values(const draco::Mesh &mesh, const draco::PointAttribute &values, uint32_t width,
                         FILE *out)
{
    std::vector<T> element(width);
    for (draco::PointIndex point(0); point < mesh.num_points(); ++point) {
        values.ConvertValue(values.mapped_index(point), static_cast<int8_t>(width), element.data());
        fwrite(element.data(), sizeof(T), width, out);
    }
}

void draco_decode(const void *data, size_t size, const draco_attribute *attributes, size_t count, FILE *out)
{
    /* By glTF's code for the component type, from 5120. */
    static constexpr decltype(write_values<float>) *writers[] = {
        write_values<int8_t>,  write_values<uint8_t>,  write_values<int16_t>, write_values<uint16_t>,
        write_values<int32_t>, write_values<uint32_t>, write_values<float>};
    draco::DecoderBuffer buffer;
    buffer.Init(static_cast<const char *>(data), size);
    draco::Mesh mesh;
    bool ok = draco::Decoder().DecodeBufferToGeometry(&buffer, &mesh).ok();
    draco_counts counts = {ok ? mesh.num_points() : 0, ok ? 3 * mesh.num_faces() : 0};
    fwrite(&counts, sizeof counts, 1, out);
    for (uint32_t i = 0; i < counts.indices; i++) {
        uint32_t index = mesh.face(draco::FaceIndex(i / 3))[i % 3].value();
        fwrite(&index, sizeof index, 1, out);
    }
    for (const draco_attribute *each = attributes; ok && each < attributes + count; each++) {
        const draco::PointAttribute *values = mesh.GetAttributeByUniqueId(each->id);
        if (!values)
            return;
        writers[each->component_type - 5120](mesh, *values, each->component_count, out);
    }
}
