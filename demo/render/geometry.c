/* Lays out a scene's vertices, indices and uniform blocks in one buffer. */
#include "demo/glsl/inputs.h"
#include "demo/render/internal.h"

/* The layout runs twice: without `base` to measure, then with it to copy. */
typedef struct packer {
    uint8_t *base;
    VkDeviceSize size, alignment;
} packer;

static VkDeviceSize pack(packer *p, const void *data, size_t size)
{
    VkDeviceSize offset = align_up(p->size, p->alignment);
    p->size = offset + size;
    if (p->base && data)
        memcpy(p->base + offset, data, size);
    return offset;
}

static void pack_scene(renderer *r, packer *p)
{
    const scene *s = r->scene;
    p->alignment = 16;
    /* Every vertex of a mesh that lacks an attribute reads one of these, through a stride of 0. */
    VkDeviceSize zero = pack(p, (float[4]){0, 0, 0, 0}, sizeof(float[4]));
    VkDeviceSize white = pack(p, (float[4]){1, 1, 1, 1}, sizeof(float[4]));
    for (size_t i = 0; i < s->meshes.count; i++) {
        const scene_mesh *source = s->meshes.data[i];
        render_mesh *mesh = &r->meshes[i];
        for (scene_attribute a = 0; a < SCENE_ATTRIBUTE_COUNT; a++) {
            size_t size = sizeof(float) * scene_attribute_size(a) * source->vertex_count;
            mesh->attributes[a] = source->attributes[a] ? pack(p, source->attributes[a], size)
                                  : a == SCENE_COLOR    ? white
                                                        : zero;
            mesh->present |= source->attributes[a] ? 1u << a : 0;
        }
        mesh->indices = pack(p, source->indices, sizeof(uint32_t) * source->index_count);
    }

    p->alignment = MAX(p->alignment, r->device->limits.minUniformBufferOffsetAlignment);
    r->camera = pack(p, NULL, sizeof(camera_block));
    for (size_t i = 0; i < s->passes.count; i++)
        r->passes[i].inputs = pack(p, NULL, sizeof(glsl_inputs));
    for (size_t i = 0; i < s->materials.count; i++)
        r->materials[i].uniforms =
            pack(p, s->materials.data[i]->uniforms, s->materials.data[i]->uniform_size);
}

bool renderer_fill_buffer(renderer *r, tw_error *error)
{
    packer measure = {0};
    pack_scene(r, &measure);
    VkBufferUsageFlags usage = VK_BUFFER_USAGE_VERTEX_BUFFER_BIT | VK_BUFFER_USAGE_INDEX_BUFFER_BIT |
                               VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT;
    if (!device_create_buffer(r->device, measure.size, usage, &r->buffer, error))
        return false;
    pack_scene(r, &(packer){.base = r->buffer.mapped});
    return true;
}
