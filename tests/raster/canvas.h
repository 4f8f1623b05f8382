/* The rasterizer without the driver: a device, an RGBA32F image with depth, and coloured triangles. */
#pragma once

#include "raster/raster.h"
#include "tests/test.h"

enum {
    CANVAS_WIDTH = 200, /* neither is a whole number of tiles or quads */
    CANVAS_HEIGHT = 139,
};

typedef struct canvas_vertex {
    float position[4], color[4];
} canvas_vertex;

typedef struct canvas {
    arena arena;
    raster_device *device;
    raster_program *solid, *holes; /* the second discards where alpha is below a half */
    raster_program *waves;         /* its colour tells which pixels share a subgroup */
    raster_view color, depth;
    float depth_clear;
} canvas;

/* Each argument is the value of its variable, or NULL. */
canvas *canvas_create(const char *threads, const char *cpu);
void canvas_destroy(canvas *c);
/* Replaces the depth buffer, which starts as floats that are cleared to one. */
void canvas_set_depth(canvas *c, VkFormat format, float clear);

/* Triangle lists over the whole canvas, with no culling, depth test or blending. */
raster_fixed_state canvas_state(void);
VkPipelineColorBlendAttachmentState canvas_blend(VkBlendFactor source, VkBlendFactor destination);

/* A pass that starts by clearing the depth, and the colour to zero. */
void canvas_begin(canvas *c);
/* `indices` may be NULL. The arrays are in use until canvas_end. */
void canvas_draw(canvas *c, raster_program *program, const raster_fixed_state *state,
                 const canvas_vertex *vertices, size_t vertex_count, const uint32_t *indices,
                 size_t index_count);
void canvas_end(canvas *c);
/* A pass that goes on from the last. */
void canvas_resume(canvas *c);

const float *canvas_pixel(const canvas *c, unsigned x, unsigned y);
uint64_t canvas_hash(const canvas *c);
