/* Draws with the AMD back end's machine code, on the simulator, and expects the bits that the CPU's code
 * gives. */
#include "tests/driver/texture.h"

#define EXTENSIONS                                             \
    "#extension GL_KHR_shader_subgroup_arithmetic : require\n" \
    "#extension GL_KHR_shader_subgroup_ballot : require\n"     \
    "#extension GL_KHR_shader_subgroup_shuffle : require\n"    \
    "#extension GL_KHR_shader_subgroup_quad : require\n"       \
    "#extension GL_ARB_shader_draw_parameters : require\n"
#define RESOURCES                                                                             \
    "layout(binding = 0) uniform sampler2D t; layout(binding = 1) uniform sampler2DShadow s;" \
    "layout(binding = 2, r32ui) uniform uimage2D counts; layout(binding = 3) buffer B { uint b[]; };"

typedef struct shader_pair {
    const char *vertex, *fragment; /* the ends of their main functions */
} shader_pair;

static void bind_resources(gpu *g)
{
    float depths[8 * 8];
    for (size_t i = 0; i < COUNT_OF(depths); i++)
        depths[i] = (float)(i * 37 % 64) / 64;
    VkSamplerCreateInfo smooth = texture_clamping(VK_FILTER_LINEAR, VK_SAMPLER_MIPMAP_MODE_LINEAR),
                        shadow = smooth;
    shadow.compareEnable = true;
    shadow.compareOp = VK_COMPARE_OP_LESS;
    gpu_image *counts = gpu_new_image(g, (VkImageCreateInfo){.imageType = VK_IMAGE_TYPE_2D,
                                                             .format = VK_FORMAT_R32_UINT,
                                                             .extent = {WIDTH, HEIGHT},
                                                             .usage = VK_IMAGE_USAGE_STORAGE_BIT});
    gpu_write_image(g, counts, 0, arena_array(&g->memory, uint32_t, PIXELS), PIXELS * sizeof(uint32_t));
    gpu_transition(g, counts, VK_IMAGE_LAYOUT_GENERAL);
    gpu_image *depth =
        texture_new_flat(g, VK_FORMAT_D32_SFLOAT, (VkExtent3D){8, 8, 1}, depths, sizeof depths);
    const descriptor descriptors[] = {
        draw_texture(g, texture_new_pyramid(g), FLAT_VIEW, smooth),
        draw_texture(g, depth, FLAT_VIEW, shadow),
        {VK_DESCRIPTOR_TYPE_STORAGE_IMAGE,
         .image = {NULL, gpu_new_view(g, counts, FLAT_VIEW), VK_IMAGE_LAYOUT_GENERAL}},
        draw_storage(g, depths, sizeof depths),
    };
    draw_bind(g, descriptors, COUNT_OF(descriptors));
}

/* Triangles in perspective, which do not overlap, as the second of two instances. */
static void draw_pair(const shader_pair *pair, const char *target, const char *profile, vec4 *pixels)
{
    setenv("TILEWAVE_TARGET", target, true);
    setenv("TILEWAVE_PROFILE", profile, true);
    void *state = NULL;
    gpu_set_up_unvalidated(&state);
    gpu *g = gpu_only_tilewave(&state);
    bind_resources(g);
    gpu_image *image = draw_begin(g);
    pipeline_info pipeline = draw_default_pipeline();
    pipeline.vertex =
        arena_printf(&g->memory,
                     EXTENSIONS VERTEX_PRELUDE RESOURCES
                     "void main() { gl_Position = position * (1 + color.z); shade = color; %s }",
                     pair->vertex);
    pipeline.fragment =
        arena_printf(&g->memory,
                     EXTENSIONS FRAGMENT_PRELUDE RESOURCES
                     "void main() { ivec2 p = ivec2(gl_FragCoord); vec2 uv = shade.xy; result = shade; %s }",
                     pair->fragment);
    draw_use_pipeline(g, pipeline);
    vertex vertices[3 + 3 * 20] = {0};
    uint64_t seed = 1;
    for (unsigned i = 3; i < COUNT_OF(vertices); i++) {
        unsigned cell = i / 3 - 1, x = cell % 5 * 16 + (i % 3 == 1) * 15,
                 y = cell / 5 * 18 + (i % 3 == 2) * 17;
        vec4 color = {test_random_float(&seed, 0, 1), test_random_float(&seed, 0, 1),
                      test_random_float(&seed, 0, 1), 1};
        vertices[i] = draw_vertex((float)x, (float)y, 0.5f, color);
    }
    draw_bind_vertices(g, 0, vertices, sizeof vertices);
    vkCmdDraw(g->commands, COUNT_OF(vertices) - 3, 1, 3, 1);
    memcpy(pixels, draw_end(g, image), PIXELS * sizeof *pixels);
    gpu_tear_down(&state);
}

static void both_give_the_same_bits(void **state)
{
    static vec4 expected[PIXELS], actual[PIXELS];
    const char *const profiles[] = {"amd-rdna", "amd-rdna,subgroup_size=32"};
    for (size_t i = 0; i < COUNT_OF(profiles); i++) {
        draw_pair(*state, "", profiles[i], expected);
        draw_pair(*state, "gfx1100,exact-math", profiles[i], actual);
        unsigned drawn = 0;
        foreach_pixel(x, y) drawn += expected[y * WIDTH + x][3] != 0;
        assert_in_range(drawn, PIXELS / 20, PIXELS / 2);
        expect_picture(actual, 0, expected[y * WIDTH + x]);
    }
}

#define PAIR(name, vertex, fragment)                              \
    {                                                             \
        name, both_give_the_same_bits, NULL, NULL, &(shader_pair) \
        {                                                         \
            vertex, fragment                                      \
        }                                                         \
    }

int main(void)
{
    const struct CMUnitTest tests[] = {
        PAIR("derivatives", "", "result.xyz = vec3(dFdx(uv.x), dFdyFine(uv.y), gl_FrontFacing);"),
        PAIR("samples", "shade.z = textureLod(t, color.xy, 1.5).x;",
             "result += texture(t, uv, 0.5) + textureGradOffset(t, uv, uv / 9, uv.yx / 7, ivec2(-2, 1));"),
        PAIR("a quad that has parted", "", "if (uv.x > uv.y) result += texture(t, uv) + dFdx(uv.y);"),
        PAIR("gathers", "", "result += textureGather(t, uv, 1) + textureGatherOffset(t, uv, p % 5 - 2);"),
        PAIR("depth comparison", "", "result += texture(s, shade.xyz) + textureGather(s, uv, shade.z);"),
        PAIR("queries", "",
             "result += vec4(textureQueryLod(t, uv), textureQueryLevels(t), textureSize(t, p.x % 7).x);"),
        PAIR("storage images", "",
             "imageStore(counts, p, uvec4(p.x)); memoryBarrierImage(); result.x = imageAtomicAdd(counts, p, "
             "3u);"
             "result.y = imageAtomicMax(counts, p, 40u); result.z = imageSize(counts).y;"),
        PAIR("loads past the end", "shade.z = b[gl_VertexIndex + 30];", "result.x = b[p.x];"),
        PAIR("constant tables", "",
             "const float table[] = {3, 1, 4, 1, 5, 9, 2}; result.x = table[p.x % 7];"),
        PAIR("clip and cull distances",
             "gl_PointSize = 1; gl_ClipDistance[0] = color.x - 0.2; gl_ClipDistance[1] = color.y - 0.1; "
             "gl_CullDistance[0] = color.z - 0.5;",
             ""),
        PAIR("draw parameters",
             "shade.xyz = vec3(gl_BaseVertexARB + gl_DrawIDARB, gl_BaseInstanceARB + 10 * gl_InstanceIndex, "
             "gl_VertexIndex);",
             ""),
        PAIR("subgroups of vertices",
             "shade.xy = vec2(subgroupInclusiveAdd(gl_VertexIndex), subgroupShuffleXor(color.x, 1));", ""),
        PAIR("subgroups of pixels", "",
             "result.xy = vec2(subgroupQuadSwapDiagonal(uv.x), subgroupAdd(p.x));"),
        PAIR("a discarded lane leaves its subgroup", "",
             "if (p.x % 2 == 1) discard; result.x = subgroupAdd(p.x % 2);"),
        PAIR("only a discard ends the loop", "",
             "int i = p.x % 3; for (; i != 1; i += 2) { if (i > 6) discard; result.x += b[i]; } result.y = "
             "dFdx(uv.x) * 0;"),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
