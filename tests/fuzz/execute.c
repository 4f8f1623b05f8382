#include "tests/fuzz/execute.h"

#include <stdlib.h>

#include "base/thread/thread.h"
#include "client/glsl/reflect.h"
#include "client/shaders/shaders.h"
#include "raster/kernel/shader.h"
#include "raster/raster.h"

enum {
    SIDE = 8
};

static const _Alignas(16) uint8_t push_constants[RASTER_MAX_PUSH_BYTES];

static void draw(arena *a, raster_device *device, raster_program *program,
                 const raster_descriptor_array *descriptors)
{
    raster_view color = {0};
    raster_image_lay_out(&color.image, VK_FORMAT_R8G8B8A8_UNORM,
                         &(VkImageCreateInfo){.extent = {SIDE, SIDE, 1}, .mipLevels = 1, .arrayLayers = 1});
    color.image.memory = arena_alloc(a, 1, color.image.size);
    raster_pass pass = {.area.extent = {SIDE, SIDE}, .colors = {{.view = &color, .store = true}}};
    raster_fixed_state state = {.topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST,
                                .viewports = {{0, 0, SIDE, SIDE, 0, 1}},
                                .scissors = {pass.area},
                                .blend = {{.colorWriteMask = 0xf}}};
    raster_vertex_buffer buffers[RASTER_MAX_ATTRIBUTES] = {0};
    raster_draw triangle = {.program = program,
                            .state = &state,
                            .descriptors = descriptors,
                            .push_constants = push_constants,
                            .vertex_buffers = buffers,
                            .count = 3,
                            .instance_count = 1};
    tw_error error;
    if (raster_begin_pass(device, &pass, &error) && raster_add_draw(device, &triangle, &error))
        raster_end_pass(device, &error);
    else
        raster_abandon_pass(device);
}

static void *execute(void *context)
{
    const ir_spirv_source *source = context;
    tw_config config = config_read();
    config.threads = "1";
    config.debug = "tier=interp";
    config.timeout = "0.1";
    tw_error error;
    raster_device *device = raster_device_create(&config, &error);
    if (!device)
        abort();
    raster_shader_code vertex = {
        .source = {shader_full_screen_vert.words, shader_full_screen_vert.word_count}};
    raster_shader_code own = {.source = *source};
    const raster_shader_code *shaders[IR_STAGE_COUNT] = {
        [IR_STAGE_VERTEX] = source->stage == IR_STAGE_COMPUTE ? NULL : &vertex};
    shaders[source->stage] = &own;
    raster_program *program = raster_program_create(device, shaders, &error);
    watchdog *w = program ? watchdog_create(&config, raster_device_alarm(device), &error) : NULL;
    arena memory = {0};
    if (w) {
        uint32_t count;
        raster_program_bindings(program, &count);
        const raster_descriptor_array *empty = arena_array(&memory, raster_descriptor_array, count);
        watchdog_begin(w);
        if (source->stage == IR_STAGE_COMPUTE)
            raster_run_dispatch(
                device, &(raster_dispatch){program, empty, push_constants, .counts = {1, 1, 1}}, &error);
        else
            draw(&memory, device, program, empty);
        watchdog_end(w, &error);
    }
    watchdog_destroy(w);
    raster_program_destroy(program);
    raster_device_destroy(device);
    arena_free(&memory);
    return NULL;
}

void fuzz_execute(const ir_spirv_source *source)
{
    /* A shader with buffer addresses may follow any pointer, as on a GPU. */
    for (size_t i = 0; i < source->word_count; i++) {
        if (source->words[i] == SpvStorageClassPhysicalStorageBuffer)
            return;
    }
    pthread_t thread;
    if (thread_start(&thread, execute, (void *)source))
        pthread_join(thread, NULL);
}
