/* Lays out a scene's vertices, indices and uniform blocks in two buffers. */
#include "client/glsl/inputs.h"
#include "client/render/internal.h"

typedef struct packer {
    arena memory;
    ARRAY(buffer_write) writes;
    hash_map placed; /* the writes by their data and size, since meshes can share arrays */
    VkDeviceSize size, alignment;
    jmp_buf out_of_memory;
} packer;

static VkDeviceSize reserve(packer *p, size_t size)
{
    VkDeviceSize offset = align_up(p->size, p->alignment);
    p->size = offset + size;
    return offset;
}

static VkDeviceSize append(packer *p, const void *data, size_t size)
{
    if (!size)
        return 0;
    buffer_write key = {data, size, 0};
    void **slot = hash_map_slot(&p->memory, &p->placed, &key, sizeof key);
    if (!*slot) {
        key.offset = reserve(p, size);
        *slot = arena_copy(&p->memory, &key, sizeof key);
        array_push(&p->memory, &p->writes, key);
    }
    return ((buffer_write *)*slot)->offset;
}

static size_t attribute_bytes(const scene_mesh *mesh, scene_attribute a)
{
    return sizeof(float) * scene_attribute_size(a) * mesh->vertex_count;
}

static void place_mesh(packer *p, const scene_mesh *source, render_mesh *mesh)
{
    /* Every vertex of a mesh that lacks an attribute reads one of these. */
    static const float zero[4] = {0, 0, 0, 0}, white[4] = {1, 1, 1, 1};
    for (scene_attribute a = 0; a < SCENE_ATTRIBUTE_COUNT; a++) {
        mesh->attributes[a] = source->attributes[a]
                                  ? append(p, source->attributes[a], attribute_bytes(source, a))
                                  : append(p, a == SCENE_COLOR ? white : zero, sizeof zero);
        mesh->present |= source->attributes[a] ? 1u << a : 0;
    }
    mesh->indices = append(p, source->indices, sizeof(uint32_t) * source->index_count);
}

static void place_uniforms(renderer *r, packer *p)
{
    const scene *s = r->scene;
    p->alignment = MAX(16, r->device->limits.minUniformBufferOffsetAlignment);
    r->camera = reserve(p, sizeof(camera_block));
    for (size_t i = 0; i < s->passes.count; i++)
        r->passes[i].inputs = reserve(p, sizeof(glsl_inputs));
    for (size_t i = 0; i < s->materials.count; i++)
        r->materials[i].uniforms =
            append(p, s->materials.data[i]->uniforms, s->materials.data[i]->uniform_size);
}

/* The storage buffer comes first, where it has any alignment that the device may want. */
static void place_geometry(renderer *r, packer *p)
{
    const scene *s = r->scene;
    p->alignment = 16;
    append(p, s->compute.storage, s->compute.storage_size);
    for (size_t i = 0; i < s->meshes.count; i++) {
        const scene_mesh *mesh = s->meshes.data[i];
        place_mesh(p, mesh, &r->meshes[i]);
        for (scene_attribute a = 0; a < SCENE_ATTRIBUTE_COUNT; a++) {
            buffer_write write = {mesh->attributes[a], attribute_bytes(mesh, a), r->meshes[i].attributes[a]};
            if (mesh->changes >> a & 1 && write.size && !array_push(&r->memory, &r->posed, write))
                longjmp(p->out_of_memory, 1);
        }
    }
}

static bool pack(renderer *r, packer *p, buffer_home home, tw_error *error)
{
    p->memory.on_failure = &p->out_of_memory;
    if (setjmp(p->out_of_memory))
        return error_set(error, "out of memory");
    bool is_geometry = home == BUFFER_ON_DEVICE;
    (is_geometry ? place_geometry : place_uniforms)(r, p);
    device_buffer *buffer = is_geometry ? &r->geometry : &r->uniforms;
    VkBufferUsageFlags usage = is_geometry
                                   ? VK_BUFFER_USAGE_VERTEX_BUFFER_BIT | VK_BUFFER_USAGE_INDEX_BUFFER_BIT |
                                         VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                                         (r->device->features.feedback.transformFeedback
                                              ? VK_BUFFER_USAGE_TRANSFORM_FEEDBACK_BUFFER_BIT_EXT
                                              : 0)
                                   : VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT;
    return !p->size || (device_create_buffer(r->device, p->size, usage, home, buffer, error) &&
                        device_write_buffer(r->device, buffer, p->writes.data, p->writes.count, error));
}

static bool fill_buffer(renderer *r, buffer_home home, tw_error *error)
{
    packer p = {0};
    bool ok = pack(r, &p, home, error);
    arena_free(&p.memory);
    return ok;
}

bool renderer_fill_buffers(renderer *r, tw_error *error)
{
    return fill_buffer(r, BUFFER_ON_HOST, error) && fill_buffer(r, BUFFER_ON_DEVICE, error);
}
