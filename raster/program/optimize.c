/* The first of the two caches: it maps a digest of the SPIR-V, the profile and the compiler's version to
 * optimized IR. The second, in the JIT, maps a kernel's IR to machine code. */
#include "raster/program/optimize.h"

#include "ir/spirv/digest.h"
#include "ir/text/pack.h"

ir_module *raster_optimize_module(const raster_compiler *compiler, ir_module *module, tw_error *error)
{
    return pass_optimize(module, jit_pass_target(compiler->jit), error) && pass_watch(module, error) ? module
                                                                                                     : NULL;
}

static ir_module *read_or_load(arena *a, arena *scratch, const raster_compiler *compiler,
                               const ir_spirv_source *source, tw_error *error)
{
    digest key = jit_begin_key(compiler->jit, "shader", source->profile);
    ir_digest_spirv(&key, source);
    size_t size;
    const void *packed = cache_load(jit_cache(compiler->jit), key, scratch, &size);
    if (packed)
        return ir_unpack(a, scratch, packed, source->profile);

    ir_module *module = ir_read_spirv(a, scratch, source, error);
    if (!module || !pass_prepare(module, error) || !raster_optimize_module(compiler, module, error))
        return NULL;
    packed = ir_pack(module, &size);
    cache_store(jit_cache(compiler->jit), key, packed, size);
    return module;
}

/* Lists of sites are not stored with a module, so an instrumented shader bypasses the cache. */
ir_module *raster_optimize_spirv(arena *a, arena *scratch, const raster_compiler *compiler,
                                 const ir_spirv_source *source, check_context *check,
                                 ir_observations *observations, tw_error *error)
{
    ir_spirv_source under_profile = *source;
    under_profile.profile = &compiler->profile;
    if (!check && !observations->wanted)
        return read_or_load(a, scratch, compiler, &under_profile, error);
    ir_module *module = observe_read_shader(
        a, scratch, &under_profile, raster_observer_request(compiler->observer), observations, check, error);
    return module ? raster_optimize_module(compiler, module, error) : NULL;
}
