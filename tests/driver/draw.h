/* Helpers that create passes and pipelines and record draws, with defaults for everything that a test does
 * not care about, and that check the resulting pictures. */
#pragma once

#include "tests/driver/gpu.h"

/* The size of every render target. It is more than one tile each way, and not a whole number of tiles. */
enum {
    WIDTH = 80,
    HEIGHT = 72,
    PIXELS = WIDTH * HEIGHT,
    MAX_TARGETS = 3,
};

typedef float vec4 __attribute__((vector_size(16)));

#define BLANK ((vec4){0, 0, 0, 0})
#define RED ((vec4){1, 0, 0, 1})
#define GREEN ((vec4){0, 1, 0, 1})
#define BLUE ((vec4){0, 0, 1, 1})
#define WHOLE_TARGET ((VkRect2D){{0, 0}, {WIDTH, HEIGHT}})

#define foreach_pixel(x, y) \
    for (int i_ = 0, (x) = 0, (y) = 0; i_ < PIXELS; i_++, (x) = i_ % WIDTH, (y) = i_ / WIDTH)

typedef struct vertex {
    vec4 position, color;
} vertex;

typedef struct attachment {
    gpu_image *image; /* NULL for none */
    bool keep;        /* load it, rather than clear it */
    bool drop;        /* do not store it */
    vec4 clear;
} attachment;

typedef struct pass_info {
    attachment colors[MAX_TARGETS], depth;
    VkRect2D area;   /* all of the target if empty */
    uint32_t layers; /* of a pass without attachments; 0 means 1 */
    VkSubpassContents contents;
} pass_info;

typedef struct pipeline_info {
    /* GLSL without its #version. All but `vertex` may be NULL. */
    const char *vertex, *tess_control, *tess_evaluation, *geometry, *fragment;
    uint32_t patch_vertices;
    uint32_t more_viewports; /* each lies to the right of the one before, and has the same scissor */
    bool from_libraries;     /* it is linked from a library for each of its four parts */
    const VkSpecializationInfo *constants;
    VkPipelineVertexInputStateCreateInfo input;
    VkPipelineInputAssemblyStateCreateInfo assembly;
    VkViewport viewport;
    VkRect2D scissor;
    const void *viewport_chain;
    VkPipelineRasterizationStateCreateInfo rasterization;
    VkPipelineMultisampleStateCreateInfo multisample;
    VkPipelineDepthStencilStateCreateInfo depth;
    VkPipelineColorBlendAttachmentState blend[MAX_TARGETS];
    vec4 blend_constants;
    bool uses_logic_op;
    VkLogicOp logic_op;
    VkPipelineDynamicStateCreateInfo dynamic;
    uint32_t subpass;
    VkPipelineCreateFlags flags;
    const void *next; /* the create info's pNext */
} pipeline_info;

/* The start of a shader that works with the default one of the other stage. */
#define VERTEX_PRELUDE                                                           \
    "layout(location = 0) in vec4 position; layout(location = 1) in vec4 color;" \
    "layout(location = 0) out vec4 shade;"
#define FRAGMENT_OUTPUT "layout(location = 0) out vec4 result;"
#define FRAGMENT_PRELUDE "layout(location = 0) in vec4 shade;" FRAGMENT_OUTPUT

gpu_image *draw_new_target(gpu *g, VkFormat format);
/* Begins a pass that exists already. */
void draw_begin_pass_with(gpu *g, VkRenderPass pass, const VkImageView *views, const VkClearValue *clears,
                          uint32_t count, uint32_t layers, const pass_info *info);
void draw_begin_pass(gpu *g, pass_info info);
/* Begins a pass on a new, blank target of four floats a pixel. */
gpu_image *draw_begin(gpu *g);
/* Ends the pass and reads one of its targets. */
void *draw_end(gpu *g, gpu_image *target);

/* Records into a new secondary buffer that continues the pass. Returns the primary one. */
VkCommandBuffer draw_begin_secondary(gpu *g, VkCommandBufferInheritanceInfo inherited);
/* Ends the secondary buffer, goes back to `primary`, and executes it there. */
void draw_execute_secondary(gpu *g, VkCommandBuffer primary);

/* A pipeline that draws triangle lists of `vertex`, in the vertices' colours. */
pipeline_info draw_default_pipeline(void);
/* A pipeline with additive blending, which reveals a pixel that is drawn twice. */
pipeline_info draw_adding_pipeline(void);
/* A pipeline with no vertex input, for draw_everywhere. */
pipeline_info draw_screen_pipeline(const char *fragment);
VkShaderModule draw_new_module(gpu *g, const uint32_t *words, size_t size);
/* Returns SPIR-V that lasts until the test ends. */
uint32_t *draw_compile(gpu *g, shaderc_shader_kind kind, const char *text, size_t *size);
/* `vertex_module` takes the place of info->vertex unless it is null. */
VkResult draw_try_pipeline(gpu *g, const pipeline_info *info, VkShaderModule vertex_module, VkPipeline *out);
void draw_use_pipeline(gpu *g, pipeline_info info);
/* The same two functions for a compute shader. `constants` may be NULL. */
VkResult draw_try_compute(gpu *g, const char *text, const VkSpecializationInfo *constants, VkPipeline *out);
void draw_use_compute(gpu *g, const char *text, const VkSpecializationInfo *constants);
/* Binds a compute shader and records one workgroup of it. */
void draw_dispatch(gpu *g, const char *text);

/* Makes sets of these layouts, and the layout of the pipelines that follow. */
void draw_new_sets(gpu *g, const VkDescriptorSetLayoutCreateInfo *layouts, uint32_t count,
                   VkDescriptorSet *sets);
typedef struct descriptor {
    VkDescriptorType type;
    VkDescriptorBufferInfo buffer;
    VkDescriptorImageInfo image;
    VkBufferView texels;
} descriptor;
void draw_write_descriptor(gpu *g, VkDescriptorSet set, uint32_t binding, uint32_t element, descriptor d);
/* Binds these descriptors as bindings 0, 1, 2 and so on of set 0. */
void draw_bind(gpu *g, const descriptor *descriptors, uint32_t count);
descriptor draw_storage(gpu *g, const void *data, size_t size);
/* A combined image and sampler. Call it outside a pass. */
descriptor draw_texture(gpu *g, gpu_image *image, VkImageViewCreateInfo view, VkSamplerCreateInfo sampler);
/* Binds just a 2D image, with a nearest sampler. */
void draw_bind_texture(gpu *g, gpu_image *image);

/* `x` and `y` are in pixels. */
vertex draw_vertex(float x, float y, float z, vec4 color);
void draw_bind_vertices(gpu *g, uint32_t binding, const void *data, size_t size);
void draw_vertices(gpu *g, const vertex *vertices, uint32_t count);
/* Writes two triangles. */
void draw_make_rectangle(vertex out[6], VkRect2D rectangle, float z, vec4 color);
void draw_rectangle(gpu *g, VkRect2D rectangle, float z, vec4 color);
/* Runs a fragment shader on every pixel. */
void draw_everywhere(gpu *g, const char *fragment);

bool draw_contains(VkRect2D rectangle, int x, int y);
#define expect_pixel(pixels, x, y, tolerance, ...) \
    draw_expect_pixel(pixels, x, y, tolerance, __VA_ARGS__, __FILE__, __LINE__)
void draw_expect_pixel(const vec4 *pixels, int x, int y, float tolerance, vec4 expected, const char *file,
                       int line);
/* Asserts that every pixel equals an expression of `x` and `y`. */
#define expect_picture(pixels, tolerance, ...)                                     \
    do {                                                                           \
        const vec4 *pixels_ = (pixels);                                            \
        foreach_pixel(x, y) expect_pixel(pixels_, x, y, tolerance, (__VA_ARGS__)); \
    } while (0)
