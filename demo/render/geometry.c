/* Lays out a scene's vertices, indices and uniform blocks in one buffer. */
#include "demo/glsl/inputs.h"
#include "demo/render/internal.h"

typedef struct piece {
    const void *data;
    size_t size;
    VkDeviceSize offset;
} piece;

typedef struct packer {
    arena memory;
    ARRAY(piece *) pieces;
    hash_map placed; /* the pieces by their data and size, since meshes can share arrays */
    VkDeviceSize size, alignment;
    jmp_buf out_of_memory;
} packer;

static VkDeviceSize reserve(packer *p, size_t size)
{
    VkDeviceSize offset = align_up(p->size, p->alignment);
    p->size = offset + size;
    return offset;
}

static VkDeviceSize place(packer *p, const void *data, size_t size)
{
    if (!size)
        return 0;
    piece key = {data, size, 0};
    void **slot = hash_map_slot(&p->memory, &p->placed, &key, sizeof key);
    if (!*slot) {
        key.offset = reserve(p, size);
        *slot = arena_copy(&p->memory, &key, sizeof key);
        array_push(&p->memory, &p->pieces, *slot);
    }
    return ((piece *)*slot)->offset;
}

static void place_mesh(packer *p, const scene_mesh *source, render_mesh *mesh)
{
    /* Every vertex of a mesh that lacks an attribute reads one of these, through a stride of 0. */
    static const float zero[4] = {0, 0, 0, 0}, white[4] = {1, 1, 1, 1};
    for (scene_attribute a = 0; a < SCENE_ATTRIBUTE_COUNT; a++) {
        size_t size = sizeof(float) * scene_attribute_size(a) * source->vertex_count;
        mesh->attributes[a] = source->attributes[a] ? place(p, source->attributes[a], size)
                                                    : place(p, a == SCENE_COLOR ? white : zero, sizeof zero);
        mesh->present |= source->attributes[a] ? 1u << a : 0;
    }
    mesh->indices = place(p, source->indices, sizeof(uint32_t) * source->index_count);
}

static void place_scene(renderer *r, packer *p)
{
    const scene *s = r->scene;
    p->alignment = MAX(16, r->device->limits.minUniformBufferOffsetAlignment);
    r->camera = reserve(p, sizeof(camera_block));
    for (size_t i = 0; i < s->passes.count; i++)
        r->passes[i].inputs = reserve(p, sizeof(glsl_inputs));
    for (size_t i = 0; i < s->materials.count; i++)
        r->materials[i].uniforms =
            place(p, s->materials.data[i]->uniforms, s->materials.data[i]->uniform_size);
    p->alignment = MAX(16, r->device->limits.minStorageBufferOffsetAlignment);
    r->storage = place(p, s->compute.storage, s->compute.storage_size);
    p->alignment = 16;
    for (size_t i = 0; i < s->meshes.count; i++)
        place_mesh(p, s->meshes.data[i], &r->meshes[i]);
}

static bool pack(renderer *r, packer *p, tw_error *error)
{
    p->memory.on_failure = &p->out_of_memory;
    if (setjmp(p->out_of_memory))
        return error_set(error, "out of memory");
    place_scene(r, p);
    VkBufferUsageFlags usage = VK_BUFFER_USAGE_VERTEX_BUFFER_BIT | VK_BUFFER_USAGE_INDEX_BUFFER_BIT |
                               VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT;
    if (!device_create_buffer(r->device, p->size, usage, &r->buffer, error))
        return false;
    array_foreach (each, &p->pieces)
        memcpy(r->buffer.mapped + (*each)->offset, (*each)->data, (*each)->size);
    return true;
}

bool renderer_fill_buffer(renderer *r, tw_error *error)
{
    packer p = {0};
    bool ok = pack(r, &p, error);
    arena_free(&p.memory);
    return ok;
}
