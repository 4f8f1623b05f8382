/* The device's programs are in a chained hash table, whose key is a digest of everything that goes into
 * compiling the shaders. */
#include "driver/pipeline/program.h"

#include <stdlib.h>

/* Returns a program that has its key and one reference, but is not compiled and not in the table. It comes
 * from malloc, because it can outlive the pipeline whose allocation callbacks are at hand. */
static driver_program *new_program(const driver_shaders *shaders)
{
    driver_program *program = malloc(sizeof *program);
    if (!program)
        return NULL;
    *program = (driver_program){.references = 1};
    for (size_t stage = 0; stage < IR_STAGE_COUNT; stage++) {
        if (shaders->stages[stage])
            digest_add(&program->key, &shaders->stages[stage]->key, sizeof(digest));
    }
    return program;
}

static void free_program(driver_program *program)
{
    raster_program_destroy(program->raster);
    free(program);
}

/* Returns a new reference to the table's program with the same key as `wanted`. If there is none, a compiled
 * `wanted` is added to the table and returned, and one that is not compiled gives NULL. */
static driver_program *find_or_add(VkDevice device, driver_program *wanted)
{
    struct driver_program_list *bucket =
        &device->programs.buckets[wanted->key.words[0] % COUNT_OF(device->programs.buckets)];
    pthread_mutex_lock(&device->programs.lock);
    driver_program *found = LIST_FIRST(bucket);
    while (found && !digest_equal(found->key, wanted->key))
        found = LIST_NEXT(found, link);
    if (found) {
        found->references++;
    } else if (wanted->raster) {
        LIST_INSERT_HEAD(bucket, wanted, link);
        found = wanted;
    }
    pthread_mutex_unlock(&device->programs.lock);
    return found;
}

/* No lock is held here, so two threads may compile the same shaders. The later result is dropped. */
static VkResult compile(VkDevice device, const driver_shaders *shaders, driver_program *program,
                        driver_program **out, tw_error *error)
{
    const raster_shader_code *codes[IR_STAGE_COUNT];
    for (size_t stage = 0; stage < IR_STAGE_COUNT; stage++)
        codes[stage] = shaders->stages[stage] ? &shaders->stages[stage]->code : NULL;
    program->raster = raster_program_create(device->raster, codes, error);
    if (!program->raster)
        return VK_ERROR_UNKNOWN;
    *out = find_or_add(device, program);
    return VK_SUCCESS;
}

VkResult driver_get_program(VkDevice device, const driver_shaders *shaders, bool may_compile,
                            driver_program **out, tw_error *error)
{
    driver_program *wanted = new_program(shaders);
    if (!wanted) {
        error_format(error, "out of host memory");
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    }
    VkResult result = VK_SUCCESS;
    *out = find_or_add(device, wanted);
    if (!*out)
        result = may_compile ? compile(device, shaders, wanted, out, error) : VK_PIPELINE_COMPILE_REQUIRED;
    if (*out != wanted)
        free_program(wanted);
    return result;
}

void driver_retain_program(VkDevice device, driver_program *program)
{
    pthread_mutex_lock(&device->programs.lock);
    program->references++;
    pthread_mutex_unlock(&device->programs.lock);
}

void driver_release_program(VkDevice device, driver_program *program)
{
    if (!program)
        return;
    pthread_mutex_lock(&device->programs.lock);
    bool is_last = --program->references == 0;
    if (is_last)
        LIST_REMOVE(program, link);
    pthread_mutex_unlock(&device->programs.lock);
    if (is_last)
        free_program(program);
}
