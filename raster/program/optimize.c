#include "raster/program/optimize.h"

#include "ir/spirv/digest.h"
#include "ir/text/pack.h"
#include "raster/device.h"

ir_module *raster_optimize_module(const raster_device *device, ir_module *module, tw_error *error)
{
    return pass_optimize(module, jit_pass_target(device->jit), error) && pass_watch(module, error) ? module
                                                                                                   : NULL;
}

static ir_module *read_or_load(arena *a, arena *scratch, const raster_device *device,
                               const ir_spirv_source *source, tw_error *error)
{
    digest key = jit_begin_key(device->jit, "shader", source->profile);
    ir_digest_spirv(&key, source);
    size_t size;
    const void *packed = cache_load(jit_cache(device->jit), key, scratch, &size);
    if (packed)
        return ir_unpack(a, scratch, packed, source->profile);

    ir_module *module = ir_read_spirv(a, scratch, source, error);
    if (!module || !pass_prepare(module, error) || !raster_optimize_module(device, module, error))
        return NULL;
    packed = ir_pack(module, &size);
    cache_store(jit_cache(device->jit), key, packed, size);
    return module;
}

/* The sanitizer's sites are not part of a module, so a guarded shader is always read afresh. */
ir_module *raster_optimize_spirv(arena *a, arena *scratch, const raster_device *device,
                                 const ir_spirv_source *source, check_context *check, tw_error *error)
{
    ir_spirv_source under_profile = *source;
    under_profile.profile = &device->profile;
    if (!check)
        return read_or_load(a, scratch, device, &under_profile, error);
    ir_module *module = check_read_shader(a, scratch, &under_profile, check, error);
    return module ? raster_optimize_module(device, module, error) : NULL;
}
