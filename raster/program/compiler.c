/* Starts the profile, the observer, the sanitizer and the JIT that the user's settings ask for. */
#include "raster/program/compiler.h"

bool raster_compiler_init(raster_compiler *compiler, const tw_config *config, tw_error *error)
{
    compiler->observer = raster_observer_create(config, error);
    if (!compiler->observer || !ir_profile_from_config(config, &compiler->profile, error))
        return false;
    const observe_request *request = raster_observer_request(compiler->observer);
    tw_config of_check = *config;
    of_check.check = raster_observer_check_path(compiler->observer)
                         ?: request->counts_work || request->nudge ? ""
                                                                   : config->check;
    of_check.check_maps |= request->maps_findings;
    if (!raster_check_create(&of_check, &compiler->check, error))
        return false;
    raster_check_set_paused(compiler->check, !raster_observer_is_active(compiler->observer));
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
    raster_observer_destroy(compiler->observer);
}

bool raster_compiler_check(const raster_compiler *compiler, tw_error *error)
{
    return raster_sampler_functions_check(compiler->sampler_functions, error) &&
           (!compiler->simulator || raster_simulator_check(compiler->simulator, error));
}
