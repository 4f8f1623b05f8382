/* Starts the profile, the sanitizer and the JIT that the user's settings ask for. */
#include "raster/program/compiler.h"

bool raster_compiler_init(raster_compiler *compiler, const tw_config *config, tw_error *error)
{
    if (!ir_profile_from_config(config, &compiler->profile, error) ||
        !raster_check_create(config, &compiler->check, error))
        return false;
    compiler->jit = jit_create(config, error);
    if (!compiler->jit)
        return false;
    compiler->sampler_functions = raster_sampler_functions_create(compiler->jit, &compiler->profile);
    return compiler->sampler_functions || error_set(error, "out of memory");
}

void raster_compiler_free(raster_compiler *compiler)
{
    raster_check_destroy(compiler->check);
    raster_sampler_functions_destroy(compiler->sampler_functions);
    jit_destroy(compiler->jit);
}
