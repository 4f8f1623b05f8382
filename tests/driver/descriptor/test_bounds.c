/* Tests robust access. An out-of-range index must read from its own array or read zero, and must write to its
 * own array or nowhere. Each pixel tries one such index, and is green if it saw no data from outside the
 * array. */
#include "tests/driver/draw.h"

/* Some of these come back into range when they are multiplied by an element's size. */
#define WILD_INDICES                                                                             \
    "const int wild[12] = int[](-1, -4, 4, 5, 16, 1000, 65536, 1 << 24, 1 << 28, (1 << 30) + 5," \
    "0x7fffffff, -0x7fffffff - 1);"
/* `body` sets `ok`. The index `i` differs between lanes, and the index `same` is uniform. */
#define FRAGMENT(declarations, body)                                                               \
    "#extension GL_EXT_nonuniform_qualifier : require\n" FRAGMENT_OUTPUT WILD_INDICES declarations \
    "void main() { int i = wild[int(gl_FragCoord.x) % 12]; bool ok = true;"                        \
    "for (int k = 0; k < 12; k++) { int same = wild[k];" body "}"                                  \
    "result = ok ? vec4(0, 1, 0, 1) : vec4(1, 0, 0, 1); }"

enum {
    OWN = 1, /* what an array holds; the shaders spell it out */
    FOREIGN = 9,
};

static void expect_green(gpu *g, const char *fragment)
{
    gpu_image *target = draw_begin(g);
    draw_everywhere(g, fragment);
    expect_picture(draw_end(g, target), 0, GREEN);
}

static void local_arrays_vectors_and_matrices(void **state)
{
    expect_green(
        gpu_only_tilewave(state),
        FRAGMENT("struct S { int before[4], own[4], after[4]; }; const int table[4] = int[](1, 1, 1, 2);",
                 "S s; int other[4]; ivec4 v = ivec4(1), w = ivec4(9); mat2 m = mat2(1);"
                 "for (int j = 0; j < 4; j++) { s.before[j] = s.after[j] = other[j] = 9; s.own[j] = 1; }"
                 "s.own[i] = 2; s.own[same] = 2; v[i] = 2; m[i][same] = 2;"
                 "ok = ok && max(s.own[i], s.own[same]) <= 2 && v[same] <= 2 && m[same][i] <= 2;"
                 "ok = ok && uint(table[i]) <= 2 && w[k & 3] == 9;"
                 "ok = ok && s.before[k & 3] + s.after[k & 3] + other[k & 3] == 27;"));
}

static void inputs_and_outputs(void **state)
{
    gpu *g = gpu_only_tilewave(state);
    gpu_image *target = draw_begin(g);
    pipeline_info info = draw_default_pipeline();
    info.vertex = VERTEX_PRELUDE WILD_INDICES
        "layout(location = 1) out float own[4]; layout(location = 5) out float after;"
        "void main() { gl_Position = position; shade = vec4(9); after = 9; own = float[](1, 1, 1, 1);"
        "for (int k = 0; k < 12; k++) own[wild[(k + gl_VertexIndex) % 12]] = 1; }";
    info.fragment = FRAGMENT("layout(location = 0) in vec4 shade; layout(location = 1) in float own[4];"
                             "layout(location = 5) in float after;",
                             "ok = ok && max(own[i], own[same]) < 2 && min(shade.w, after) > 8;");
    draw_use_pipeline(g, info);
    draw_rectangle(g, WHOLE_TARGET, 0, RED);
    expect_picture(draw_end(g, target), 0, GREEN);
}

static void push_constants(void **state)
{
    gpu *g = gpu_only_tilewave(state);
    gpu_image *target = draw_begin(g);
    draw_use_pipeline(g, draw_screen_pipeline(FRAGMENT("layout(push_constant) uniform P { uint own[4]; };",
                                                       "ok = ok && max(own[i], own[same]) <= 1;")));
    vkCmdPushConstants(g->commands, g->layout, VK_SHADER_STAGE_ALL, 0, 16, (uint32_t[]){OWN, OWN, OWN, OWN});
    vkCmdDraw(g->commands, 3, 1, 0, 0);
    expect_picture(draw_end(g, target), 0, GREEN);
}

/* Four descriptors share the middle of a buffer, between two bindings that have the rest. */
static void buffers_and_arrays_of_descriptors(void **state)
{
    gpu *g = gpu_only_tilewave(state);
    uint32_t words[3][64];
    for (size_t i = 0; i < sizeof words / sizeof(uint32_t); i++)
        words[i / 64][i % 64] = i / 64 == 1 && i % 64 < 4 ? OWN : FOREIGN;
    gpu_buffer buffer = gpu_new_buffer(g, words, sizeof words);
    const VkDescriptorType type = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
    VkDescriptorSetLayoutBinding bindings[3];
    for (uint32_t i = 0; i < 3; i++)
        bindings[i] = (VkDescriptorSetLayoutBinding){i, type, 4, VK_SHADER_STAGE_ALL, NULL};
    VkDescriptorSet set;
    draw_new_sets(g, &(VkDescriptorSetLayoutCreateInfo){.bindingCount = 3, .pBindings = bindings}, 1, &set);
    for (uint32_t i = 0; i < 3 * 4; i++)
        draw_write_descriptor(g, set, i / 4, i % 4,
                              (descriptor){type, .buffer = {buffer.handle, i / 4 * sizeof words[0], 16}});
    vkCmdBindDescriptorSets(g->commands, VK_PIPELINE_BIND_POINT_GRAPHICS, g->layout, 0, 1, &set, 0, NULL);
    expect_green(
        g, FRAGMENT("layout(binding = 1) buffer B { uint own[]; } b[];",
                    "ok = ok && max(b[0].own[i], b[nonuniformEXT(i)].own[0]) <= 1 && b[same].own[same] <= 1;"
                    "b[0].own[i] = 1; b[nonuniformEXT(i)].own[same] = 1; atomicMin(b[same].own[i], 1);"));
    assert_memory_equal(buffer.data, words, sizeof words);
}

/* Every index here has a byte offset that is near zero, modulo 2^32. */
static void offsets_never_wrap_into_a_buffer(void **state)
{
    gpu *g = gpu_only_tilewave(state);
    uint32_t words[64];
    for (size_t i = 0; i < COUNT_OF(words); i++)
        words[i] = FOREIGN;
    gpu_buffer buffer = gpu_new_buffer(g, words, sizeof words);
    descriptor whole = {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, .buffer = {buffer.handle, 0, sizeof words}};
    draw_bind(g, (descriptor[]){whole, whole, whole}, 3);
    expect_green(
        g, FRAGMENT_OUTPUT
        "struct Pair { uint first; uint rest[3]; };"
        "layout(binding = 0) buffer Endless { uvec4 before; uint endless[]; };"
        "layout(binding = 1) buffer Sized { uvec4 head; uint sized[8]; };"
        "layout(binding = 2) buffer Nested { uvec4 top; Pair pairs[]; };"
        "const int wrapping[4] = int[](-1, -4, 1 << 30, -0x7fffffff - 1);"
        "uint touch(int i) { uint seen = endless[i] | sized[i] | pairs[i].first | pairs[i].rest[i];"
        "    endless[i] = sized[i] = pairs[i].first = pairs[i].rest[i] = 1;"
        "    return seen | atomicAdd(endless[i], 1); }"
        "void main() { uint seen = touch(wrapping[int(gl_FragCoord.x) % 4]) | touch(-1) | touch(1 << 30);"
        "    for (int k = 0; k < 4; k++) seen |= touch(wrapping[k]);"
        "    result = vec4(seen, 1, 0, 1); }");
    assert_memory_equal(buffer.data, words, sizeof words);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        GPU_TEST_UNVALIDATED(local_arrays_vectors_and_matrices),
        GPU_TEST_UNVALIDATED(inputs_and_outputs),
        GPU_TEST_UNVALIDATED(push_constants),
        GPU_TEST_UNVALIDATED(buffers_and_arrays_of_descriptors),
        GPU_TEST_UNVALIDATED(offsets_never_wrap_into_a_buffer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
