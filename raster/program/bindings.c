/* Copies a draw's descriptor arrays and push constants, since the driver may change its own before the
 * draw runs. The descriptors themselves are not copied. */
#include "raster/program/bindings.h"

bool raster_bind(arena *a, const raster_program *program, const raster_descriptor_array *descriptors,
                 const uint8_t *push_constants, raster_uniforms *uniforms)
{
    static const raster_descriptor null;
    const raster_resources *resources = &program->linkage.resources;
    size_t count = resources->bindings.count, push_size = resources->push_size;
    raster_descriptor_array *arrays = arena_alloc_raw(a, 1, count * sizeof *arrays + push_size);
    if (!arrays)
        return false;
    for (size_t i = 0; i < count; i++)
        arrays[i] = descriptors[i].count ? descriptors[i] : (raster_descriptor_array){&null, 1};
    uniforms->descriptors = arrays;
    uniforms->push_constants = push_size ? memcpy(arrays + count, push_constants, push_size) : NULL;
    uniforms->run_sampler_function = raster_run_sampler_function;
    uniforms->sampler_functions = program->sampler_functions;
    uniforms->observing.observer = program->observer;
    return !program->is_checked || raster_check_watch(a, program->shaders, resources, uniforms);
}
