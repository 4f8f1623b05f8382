/* The table of programs, by all that goes into one. */
#include "driver/program.h"

#include <stdlib.h>

#include "base/hash.h"

/* Appends to a key, or only measures it if `key` is NULL. Returns the new size. */
static size_t append(uint8_t *key, size_t size, const void *bytes, size_t count)
{
    if (key && count)
        memcpy(key + size, bytes, count);
    return size + count;
}

/* Whatever the driver sets in a source must be here. The lengths come first, so no two sources give one key.
 */
static size_t append_source(uint8_t *key, size_t size, const ir_spirv_source *source)
{
    size_t name_length = source->entry_name ? strlen(source->entry_name) : 0;
    const uint64_t numbers[] = {source->word_count, name_length, source->specialization_count,
                                source->partial_binding_count, source->stage};
    size = append(key, size, numbers, sizeof numbers);
    size = append(key, size, source->words, source->word_count * sizeof *source->words);
    size = append(key, size, source->entry_name, name_length);
    size = append(key, size, source->partial_bindings, source->partial_binding_count * sizeof(ir_binding));
    for (size_t i = 0; i < source->specialization_count; i++) {
        const uint64_t constant[] = {source->specializations[i].id, source->specializations[i].bits};
        size = append(key, size, constant, sizeof constant);
    }
    return size;
}

static size_t write_key(uint8_t *key, const driver_shaders *shaders)
{
    return append_source(key, append_source(key, 0, &shaders->first), &shaders->fragment);
}

/* One that has its key and one reference, is not compiled, and is not in the table. From malloc, since it can
 * outlive the object whose allocator is at hand. */
static driver_program *new_program(const driver_shaders *shaders)
{
    size_t size = write_key(NULL, shaders);
    driver_program *program = malloc(sizeof *program + size);
    if (!program)
        return NULL;
    *program = (driver_program){.references = 1, .key_size = size};
    write_key(program->key, shaders);
    program->hash = hash_bytes(program->key, size);
    return program;
}

static void free_program(driver_program *program)
{
    raster_program_destroy(program->raster);
    free(program);
}

static bool same_key(const driver_program *a, const driver_program *b)
{
    return a->hash == b->hash && a->key_size == b->key_size && memcmp(a->key, b->key, a->key_size) == 0;
}

/* A reference to the table's program with the key of `wanted`. Where there is none, `wanted` joins the table
 * if it is compiled; otherwise the result is NULL. */
static driver_program *find_or_add(VkDevice device, driver_program *wanted)
{
    struct driver_program_list *bucket =
        &device->programs.buckets[wanted->hash % COUNT_OF(device->programs.buckets)];
    pthread_mutex_lock(&device->programs.lock);
    driver_program *found = LIST_FIRST(bucket);
    while (found && !same_key(found, wanted))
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
                        driver_program **out)
{
    tw_error error;
    program->raster = raster_program_create(device->raster, &shaders->first,
                                            shaders->fragment.words ? &shaders->fragment : NULL, &error);
    if (!program->raster)
        return driver_fail(device->instance, VK_ERROR_UNKNOWN, "cannot create a pipeline: %s", error.text);
    *out = find_or_add(device, program);
    return VK_SUCCESS;
}

VkResult driver_get_program(VkDevice device, const driver_shaders *shaders, bool may_compile,
                            driver_program **out)
{
    driver_program *wanted = new_program(shaders);
    if (!wanted)
        return driver_fail(device->instance, VK_ERROR_OUT_OF_HOST_MEMORY, "out of host memory");
    VkResult result = VK_SUCCESS;
    *out = find_or_add(device, wanted);
    if (!*out)
        result = may_compile ? compile(device, shaders, wanted, out) : VK_PIPELINE_COMPILE_REQUIRED;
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
