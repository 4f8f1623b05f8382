/* Precompiled shaders as bytes, for an application's pipeline cache. */
#include "ir/clone.h"
#include "ir/text/pack.h"
#include "ir/try.h"
#include "raster/device.h"

typedef struct packing {
    const ir_module *module;
    const ir_profile *profile;
    const void *bytes;
    size_t size;
} packing;

/* Packing works in the module's own scratch arena, so it needs a copy. */
static bool pack(arena *a, arena *scratch, void *context, tw_error *error)
{
    (void)error;
    packing *p = context;
    const void *bytes = ir_pack(ir_clone_module(scratch, scratch, p->module), &p->size);
    p->bytes = arena_copy(a, bytes, p->size);
    return true;
}

static bool unpack(arena *a, arena *scratch, void *context, tw_error *error)
{
    (void)error;
    packing *p = context;
    p->module = ir_unpack(a, scratch, p->bytes, p->profile);
    return true;
}

const void *raster_pack_shader(arena *a, const raster_shader_code *code, size_t *size)
{
    packing p = {.module = code->optimized};
    bool ok = ir_try(a, pack, &p, &(tw_error){0});
    *size = p.size;
    return ok ? p.bytes : NULL;
}

bool raster_unpack_shader(raster_device *device, arena *a, raster_shader_code *code, const void *bytes)
{
    packing p = {.profile = &device->compiler.profile, .bytes = bytes};
    code->optimized = ir_try(a, unpack, &p, &(tw_error){0}) ? p.module : NULL;
    return code->optimized;
}

digest raster_device_identity(const raster_device *device)
{
    return jit_begin_key(device->compiler.jit, "saved shader", &device->compiler.profile);
}
