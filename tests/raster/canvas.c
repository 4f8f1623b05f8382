#include "tests/raster/canvas.h"

#include <stdlib.h>

#include "client/glsl/glsl.h"

#define CHECK(call)                     \
    do {                                \
        tw_error error;                 \
        if (!(call))                    \
            fail_msg("%s", error.text); \
    } while (0)

static ir_spirv_source compile(arena *a, const char *name, ir_stage stage)
{
    glsl_spirv spirv;
    CHECK(glsl_compile_file(a, arena_printf(a, TEST_SOURCE_DIR "/tests/raster/%s", name), &spirv, &error));
    return (ir_spirv_source){
        .words = spirv.words, .word_count = spirv.word_count, .entry_name = "main", .stage = stage};
}

static raster_program *create_program(canvas *c, const char *fragment_name)
{
    ir_spirv_source vertex = compile(&c->arena, "mesh.vert", IR_STAGE_VERTEX);
    ir_spirv_source fragment = compile(&c->arena, fragment_name, IR_STAGE_FRAGMENT);
    raster_program *program;
    const raster_shader_code *shaders[IR_STAGE_COUNT] = {
        [IR_STAGE_VERTEX] = &(raster_shader_code){.source = vertex},
        [IR_STAGE_FRAGMENT] = &(raster_shader_code){.source = fragment}};
    CHECK(program = raster_program_create(c->device, shaders, &error));
    return program;
}

static raster_view create_image(arena *a, VkFormat format)
{
    raster_view view = {0};
    assert_true(raster_image_lay_out(&view.image, format,
                                     &(VkImageCreateInfo){.extent = {CANVAS_WIDTH, CANVAS_HEIGHT, 1},
                                                          .mipLevels = 1,
                                                          .arrayLayers = 1,
                                                          .tiling = VK_IMAGE_TILING_LINEAR}));
    view.image.memory = arena_alloc(a, 1, view.image.size);
    return view;
}

void canvas_set_depth(canvas *c, VkFormat format, float clear)
{
    c->depth = create_image(&c->arena, format);
    c->depth_clear = clear;
}

canvas *canvas_create(const char *threads, const char *cpu)
{
    tw_config config = config_read();
    config.threads = threads ? threads : "";
    config.cpu = cpu ? cpu : "";
    canvas *c = test_calloc(1, sizeof *c);
    CHECK(c->device = raster_device_create(&config, &error));
    c->solid = create_program(c, "solid.frag");
    c->holes = create_program(c, "holes.frag");
    c->waves = create_program(c, "waves.frag");
    c->color = create_image(&c->arena, VK_FORMAT_R32G32B32A32_SFLOAT);
    canvas_set_depth(c, VK_FORMAT_D32_SFLOAT, 1);
    return c;
}

void canvas_destroy(canvas *c)
{
    raster_program_destroy(c->solid);
    raster_program_destroy(c->holes);
    raster_program_destroy(c->waves);
    raster_device_destroy(c->device);
    arena_free(&c->arena);
    test_free(c);
}

raster_fixed_state canvas_state(void)
{
    return (raster_fixed_state){
        .attributes = {{VK_FORMAT_R32G32B32A32_SFLOAT, 0, offsetof(canvas_vertex, position)},
                       {VK_FORMAT_R32G32B32A32_SFLOAT, 0, offsetof(canvas_vertex, color)}},
        .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST,
        .viewports = {{0, 0, CANVAS_WIDTH, CANVAS_HEIGHT, 0, 1}},
        .scissors = {{.extent = {CANVAS_WIDTH, CANVAS_HEIGHT}}},
        .blend = {{.colorWriteMask = 0xf}},
    };
}

VkPipelineColorBlendAttachmentState canvas_blend(VkBlendFactor source, VkBlendFactor destination)
{
    return (VkPipelineColorBlendAttachmentState){true,   source,      destination,     VK_BLEND_OP_ADD,
                                                 source, destination, VK_BLEND_OP_ADD, 0xf};
}

static void begin(canvas *c, VkAttachmentLoadOp load)
{
    raster_pass pass = {
        .area = {.extent = {CANVAS_WIDTH, CANVAS_HEIGHT}},
        .colors = {{.view = &c->color, .load = load, .store = true}},
        .depth = {.view = &c->depth, .load = load, .store = true, .clear.float32 = {c->depth_clear}},
    };
    CHECK(raster_begin_pass(c->device, &pass, &error));
}

void canvas_begin(canvas *c)
{
    begin(c, VK_ATTACHMENT_LOAD_OP_CLEAR);
}

void canvas_resume(canvas *c)
{
    begin(c, VK_ATTACHMENT_LOAD_OP_LOAD);
}

void canvas_draw(canvas *c, raster_program *program, const raster_fixed_state *state,
                 const canvas_vertex *vertices, size_t vertex_count, const uint32_t *indices,
                 size_t index_count)
{
    static const uint8_t push_constants[RASTER_MAX_PUSH_BYTES];
    raster_vertex_buffer buffers[RASTER_MAX_ATTRIBUTES] = {{.address = (const uint8_t *)vertices,
                                                            .size = vertex_count * sizeof *vertices,
                                                            .stride = sizeof *vertices}};
    raster_draw draw = {
        .program = program,
        .state = state,
        .push_constants = push_constants,
        .vertex_buffers = buffers,
        .indices = (const uint8_t *)indices,
        .index_size = sizeof *indices,
        .count = (uint32_t)(indices ? index_count : vertex_count),
        .instance_count = 1,
    };
    CHECK(raster_add_draw(c->device, &draw, &error));
}

void canvas_end(canvas *c)
{
    CHECK(raster_end_pass(c->device, &error));
}

const float *canvas_pixel(const canvas *c, unsigned x, unsigned y)
{
    return (const float *)raster_image_row(&c->color.image, 0, y, 0) + 4 * x;
}

uint64_t canvas_hash(const canvas *c)
{
    return hash_bytes(c->color.image.memory, c->color.image.size) ^
           hash_bytes(c->depth.image.memory, c->depth.image.size);
}
