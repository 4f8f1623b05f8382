/* Tests the path from primitives to fragments: viewport, scissor, culling, clipping and interpolation. */
#include <math.h>

#include "tests/driver/draw.h"

static const float rounding = 1e-5f;

static vec4 through_viewport(VkViewport viewport, VkRect2D scissor, int x, int y)
{
    float u = (x + 0.5f - viewport.x) / viewport.width, v = (y + 0.5f - viewport.y) / viewport.height;
    bool inside = u > 0 && u < 1 && v > 0 && v < 1 && draw_contains(scissor, x, y);
    return inside ? (vec4){2 * u - 1, 2 * v - 1, 0.75f * viewport.minDepth + 0.25f * viewport.maxDepth, 1}
                  : BLANK;
}

/* The triangle is larger than the view volume, so the viewport's own edges must cut it. */
static void viewport_and_scissor_place_and_cut(void **state)
{
    gpu *g = *state;
    const struct {
        VkViewport viewport;
        VkRect2D scissor;
    } cases[] = {
        {{10, 6, 61, 40, 0.5f, 1}, WHOLE_TARGET},
        {{2, 70, 50, -60, 1, 0}, WHOLE_TARGET},
        {{-100, -50, 256, 200, 0, 1}, {{13, 7}, {53, 59}}},
        {{-16340, -16350, 16384, 16384, 0, 1}, WHOLE_TARGET},
        {{30, 40, 16384, 16384, 0, 1}, WHOLE_TARGET},
        {{0, 0, WIDTH, HEIGHT, 0, 1}, {{63, 1}, {10000, 10000}}},
        {{0, 0, WIDTH, HEIGHT, 0, 1}, {{5, 5}, {0, 20}}},
    };
    for (size_t i = 0; i < 2 * COUNT_OF(cases); i++) {
        VkViewport viewport = cases[i / 2].viewport;
        VkRect2D scissor = cases[i / 2].scissor;
        gpu_image *target = draw_begin(g);
        pipeline_info info = draw_default_pipeline();
        info.fragment = FRAGMENT_PRELUDE "void main() { result = vec4(shade.xy, gl_FragCoord.zw); }";
        if (i % 2) {
            static const VkDynamicState dynamic[] = {VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
            info.dynamic.dynamicStateCount = COUNT_OF(dynamic);
            info.dynamic.pDynamicStates = dynamic;
            vkCmdSetViewport(g->commands, 0, 1, &viewport);
            vkCmdSetScissor(g->commands, 0, 1, &scissor);
        } else {
            info.viewport = viewport;
            info.scissor = scissor;
        }
        draw_use_pipeline(g, info);
        draw_vertices(g,
                      (vertex[]){{{-2, -2, 0.25f, 1}, {-2, -2}},
                                 {{6, -2, 0.25f, 1}, {6, -2}},
                                 {{-2, 6, 0.25f, 1}, {-2, 6}}},
                      3);
        expect_picture(draw_end(g, target), rounding, through_viewport(viewport, scissor, x, y));
    }
}

static void faces_are_culled_by_their_winding_on_screen(void **state)
{
    gpu *g = *state;
    for (unsigned i = 0; i < 16; i++) {
        bool front_is_clockwise = i & 4, flipped = i & 8;
        gpu_image *target = draw_begin(g);
        pipeline_info info = draw_default_pipeline();
        info.fragment =
            FRAGMENT_PRELUDE "void main() { result = vec4(gl_FrontFacing, !gl_FrontFacing, 0, shade.a); }";
        info.rasterization.cullMode = i % 4;
        info.rasterization.frontFace =
            front_is_clockwise ? VK_FRONT_FACE_CLOCKWISE : VK_FRONT_FACE_COUNTER_CLOCKWISE;
        if (flipped)
            info.viewport = (VkViewport){0, HEIGHT, WIDTH, -HEIGHT, 0, 1};
        draw_use_pipeline(g, info);
        draw_rectangle(g, (VkRect2D){{0, 0}, {WIDTH / 2, HEIGHT}}, 0, RED);
        draw_rectangle(g, (VkRect2D){{WIDTH, 0}, {-WIDTH / 2, HEIGHT}}, 0, RED); /* mirrored */
        const vec4 *pixels = draw_end(g, target);
        foreach_pixel(x, y)
        {
            bool clockwise = (x < WIDTH / 2) != flipped, front = clockwise == front_is_clockwise;
            bool culled =
                info.rasterization.cullMode & (front ? VK_CULL_MODE_FRONT_BIT : VK_CULL_MODE_BACK_BIT);
            expect_pixel(pixels, x, y, rounding, culled ? BLANK : front ? RED : GREEN);
        }
    }
}

static void discarded_and_masked_primitives_draw_nothing(void **state)
{
    gpu *g = *state;
    gpu_image *target = draw_begin(g);
    pipeline_info discarding = draw_default_pipeline(), masking = draw_default_pipeline();
    discarding.rasterization.rasterizerDiscardEnable = true;
    masking.multisample.pSampleMask = &(VkSampleMask){~1u};
    draw_use_pipeline(g, discarding);
    draw_rectangle(g, WHOLE_TARGET, 0, RED);
    draw_use_pipeline(g, masking);
    draw_rectangle(g, WHOLE_TARGET, 0, GREEN);
    expect_picture(draw_end(g, target), 0, BLANK);
}

/* Solves for the barycentrics b with which the sum of b[i] * positions[i] is (x, y, any z, 1) at a pixel.
 * Divided by their sum, they are the perspective-correct barycentrics. Multiplied by each vertex's w, they
 * are the screen-space ones. */
static void solve_barycentrics(const vec4 positions[3], int x, int y, double b[3])
{
    double px = (2 * x + 1.0) / WIDTH - 1, py = (2 * y + 1.0) / HEIGHT - 1, w = 0;
    for (int i = 0; i < 3; i++) {
        vec4 p = positions[(i + 1) % 3], q = positions[(i + 2) % 3];
        b[i] = (p[0] - px * p[3]) * (q[1] - py * q[3]) - (p[1] - py * p[3]) * (q[0] - px * q[3]);
        w += b[i] * positions[i][3];
    }
    for (int i = 0; i < 3; i++)
        b[i] /= w;
}

static void expect_interpolation(gpu *g, const vec4 positions[3])
{
    static const float values[3] = {0.25f, 1, -0.5f};
    const double margin = 0.004; /* too close to an edge to say which side a pixel falls on */
    gpu_image *target = draw_begin(g);
    pipeline_info info = draw_adding_pipeline();
    info.vertex = VERTEX_PRELUDE
        "layout(location = 7) noperspective out float linear; layout(location = 3) flat out int first;"
        "void main() { gl_Position = position; shade = color; linear = color.x; first = gl_VertexIndex + 5; "
        "}";
    info.fragment = FRAGMENT_PRELUDE
        "layout(location = 7) noperspective in float linear; layout(location = 3) flat in int first;"
        "void main() { result = vec4(shade.x, linear, gl_FragCoord.z, first + gl_FragCoord.w); }";
    draw_use_pipeline(g, info);
    draw_vertices(
        g, (vertex[]){{positions[0], {values[0]}}, {positions[1], {values[1]}}, {positions[2], {values[2]}}},
        3);
    vec4 *pixels = draw_end(g, target);

    unsigned covered = 0;
    foreach_pixel(x, y)
    {
        double b[3], sum = 0, smooth = 0, linear = 0, z = 0;
        solve_barycentrics(positions, x, y, b);
        for (int i = 0; i < 3; i++) {
            sum += b[i];
            smooth += b[i] * values[i];
            linear += b[i] * positions[i][3] * values[i];
            z += b[i] * positions[i][2];
        }
        double inside =
            fmin(fmin(fmin(b[0], b[1]), b[2]) / (fabs(b[0]) + fabs(b[1]) + fabs(b[2])), fmin(z, 1 - z));
        if (inside < -margin)
            expect_pixel(pixels, x, y, 0, BLANK);
        if (inside <= margin)
            continue;
        /* A triangle that crosses w = 0 has no screen-space shape to interpolate linearly in. */
        if (positions[0][3] <= 0)
            linear = pixels[y * WIDTH + x][1] = 0;
        expect_pixel(pixels, x, y, 0.002f, (vec4){smooth / sum, linear, z, 5 + sum});
        covered++;
    }
    assert_true(covered > 200);
}

static void values_are_interpolated_three_ways(void **state)
{
    expect_interpolation(*state, (vec4[]){{-0.9f, -0.75f, 0.1f, 1}, {3.6f, -2, 3, 4}, {0.2f, 1.5f, 1, 2}});
}

static void clipping_by_depth_keeps_the_interpolation(void **state)
{
    expect_interpolation(*state, (vec4[]){{-0.9f, -0.75f, -0.5f, 1}, {3.6f, -2, 6, 4}, {0.2f, 1.5f, 1, 2}});
}

static void clipping_far_outside_the_view_keeps_the_interpolation(void **state)
{
    expect_interpolation(*state,
                         (vec4[]){{-0.9f, -0.75f, 0.1f, 1}, {3.6f, -2, 3, 4}, {0.2f, 4, 0.0005f, 0.001f}});
    expect_interpolation(*state, (vec4[]){{-9000, -7000, 0.1f, 1}, {30000, -8000, 3, 4}, {100, 20000, 1, 2}});
}

static void clipping_behind_the_eye_keeps_the_interpolation(void **state)
{
    expect_interpolation(*state, (vec4[]){{0.1f, 1, -1.5f, -1}, {-3, -1, 3, 4}, {2.5f, -0.5f, 2, 3}});
}

static void all_varyings_and_their_components_arrive(void **state)
{
    gpu *g = *state;
    gpu_image *target = draw_begin(g);
    pipeline_info info = draw_default_pipeline();
#define VARYINGS(way)                                                                        \
    "layout(location = 1) " way " vec4 many[24]; layout(location = 25) " way " mat2 matrix;" \
    "layout(location = 27, component = 2) " way " vec2 high; layout(location = 27) " way " float low;"
    info.vertex = VERTEX_PRELUDE VARYINGS("out") "void main() { gl_Position = position; shade = color; "
                                                 "matrix = mat2(1, 2, 3, 4); high = vec2(5, 6); low = 7;"
                                                 "  for (int i = 0; i < 24; i++) many[i] = color * i; }";
    info.fragment = FRAGMENT_PRELUDE VARYINGS("in") "void main() { result = many[int(gl_FragCoord.x) % 24] + "
                                                    "vec4(matrix[1].x, high.y, low, shade.x); }";
    draw_use_pipeline(g, info);
    const vec4 color = {1, 2, 3, 4};
    draw_rectangle(g, WHOLE_TARGET, 0, color);
    expect_picture(draw_end(g, target), 1e-4f, color * (float)(x % 24) + (vec4){3, 6, 7, 1});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        GPU_TEST(viewport_and_scissor_place_and_cut),
        GPU_TEST(faces_are_culled_by_their_winding_on_screen),
        GPU_TEST(discarded_and_masked_primitives_draw_nothing),
        GPU_TEST(values_are_interpolated_three_ways),
        GPU_TEST(clipping_by_depth_keeps_the_interpolation),
        GPU_TEST(clipping_far_outside_the_view_keeps_the_interpolation),
        GPU_TEST(clipping_behind_the_eye_keeps_the_interpolation),
        GPU_TEST(all_varyings_and_their_components_arrive),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
