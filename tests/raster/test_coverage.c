/* Every fragment adds one to its pixel, so a pixel holds the number of times that it was covered. */
#include <math.h>

#include "tests/raster/canvas.h"

enum {
    MAX_CELLS = 48,
    SEEDS = 150,
};

typedef struct mesh {
    canvas_vertex vertices[(MAX_CELLS + 1) * (MAX_CELLS + 1)];
    uint32_t indices[MAX_CELLS * MAX_CELLS * 6];
    size_t vertex_count, index_count;
} mesh;

/* Places a grid point. `u` and `v` are from -1 to 1, and are jittered too little to fold a cell over. */
typedef void placement(float u, float v, const float knobs[4], uint64_t *random, float position[4]);

static void add_triangle(mesh *m, uint32_t a, uint32_t b, uint32_t c, uint64_t *random)
{
    const uint32_t corners[] = {a, b, c};
    uint64_t first = test_random(random) % 3, step = 1 + test_random(random) % 2;
    for (unsigned i = 0; i < 3; i++)
        m->indices[m->index_count++] = corners[(first + i * step) % 3];
}

/* A grid with random diagonals, windings and first vertices. */
static void make_mesh(mesh *m, placement *place, uint64_t seed)
{
    uint64_t random = seed;
    unsigned cells = 1 + test_random(&random) % (seed % 2 ? 6 : MAX_CELLS);
    float knobs[4];
    for (unsigned i = 0; i < 4; i++)
        knobs[i] = test_random_float(&random, 0, 1);
    m->vertex_count = m->index_count = 0;
    for (unsigned y = 0; y <= cells; y++) {
        for (unsigned x = 0; x <= cells; x++) {
            float u = (float)x + (x % cells ? test_random_float(&random, -0.2f, 0.2f) : 0);
            float v = (float)y + (y % cells ? test_random_float(&random, -0.2f, 0.2f) : 0);
            canvas_vertex *vertex = &m->vertices[m->vertex_count++];
            *vertex = (canvas_vertex){.color = {1}};
            place(2 * u / (float)cells - 1, 2 * v / (float)cells - 1, knobs, &random, vertex->position);
        }
    }
    for (unsigned cell = 0; cell < cells * cells; cell++) {
        uint32_t a = cell + cell / cells, b = a + 1, c = a + cells + 1, d = c + 1;
        bool falling = test_random(&random) % 2;
        add_triangle(m, a, b, falling ? d : c, &random);
        add_triangle(m, falling ? a : b, c, d, &random);
    }
}

static void count_coverage(canvas *c, const canvas_vertex *vertices, size_t vertex_count,
                           const uint32_t *indices, size_t index_count)
{
    raster_fixed_state state = canvas_state();
    state.blend[0] = canvas_blend(VK_BLEND_FACTOR_ONE, VK_BLEND_FACTOR_ONE);
    canvas_begin(c);
    canvas_draw(c, c->solid, &state, vertices, vertex_count, indices, index_count);
    canvas_end(c);
}

static void draw_mesh(canvas *c, placement *place, uint64_t seed)
{
    static mesh m;
    make_mesh(&m, place, seed);
    count_coverage(c, m.vertices, m.vertex_count, m.indices, m.index_count);
}

static void expect_count(const canvas *c, unsigned x, unsigned y, float count, uint64_t seed)
{
    if (canvas_pixel(c, x, y)[0] != count)
        fail_msg("seed %u: pixel %u,%u was covered %g times, not %g", (unsigned)seed, x, y,
                 canvas_pixel(c, x, y)[0], count);
}

static void expect_covered_once(canvas *c, placement *place)
{
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        draw_mesh(c, place, seed);
        for (unsigned i = 0; i < CANVAS_WIDTH * CANVAS_HEIGHT; i++)
            expect_count(c, i % CANVAS_WIDTH, i / CANVAS_WIDTH, 1, seed);
    }
}

static void at_pixel(float x, float y, float position[4])
{
    memcpy(position, (float[]){2 * x / CANVAS_WIDTH - 1, 2 * y / CANVAS_HEIGHT - 1, 0.5f, 1},
           4 * sizeof(float));
}

static void on_pixel_centres(float u, float v, const float knobs[4], uint64_t *random, float position[4])
{
    (void)knobs, (void)random;
    at_pixel(floorf(100 + u * 400) + 0.5f, floorf(70 + v * 400) + 0.5f, position);
}

static void edges_through_pixel_centres(void **state)
{
    expect_covered_once(*state, on_pixel_centres);
}

static void turned(float u, float v, float turns, float scale, uint64_t *random, float position[4])
{
    float angle = 6.28f * turns, w = test_random_float(random, 0.1f, 10);
    position[0] = (u * cosf(angle) - v * sinf(angle)) * scale * w;
    position[1] = (u * sinf(angle) + v * cosf(angle)) * scale * w;
    position[2] = w / 2;
    position[3] = w;
}

static void anywhere(float u, float v, const float knobs[4], uint64_t *random, float position[4])
{
    turned(u, v, knobs[0], 1.5f, random, position);
}

static void random_meshes(void **state)
{
    expect_covered_once(*state, anywhere);
}

static void stretched(float u, float v, const float knobs[4], uint64_t *random, float position[4])
{
    turned(40 * u, v, knobs[0], 1.5f, random, position);
}

/* Such triangles are binned by rows of tiles. */
static void meshes_of_slivers(void **state)
{
    expect_covered_once(*state, stretched);
}

static void far_and_wide(float u, float v, const float knobs[4], uint64_t *random, float position[4])
{
    turned(u, v, knobs[0], 100 * powf(100, knobs[1]), random, position);
}

static void meshes_beyond_the_guard_band(void **state)
{
    expect_covered_once(*state, far_and_wide);
}

/* A slanted wall that fills the view, and reaches behind the eye. */
static void past_the_eye(float u, float v, const float knobs[4], uint64_t *random, float position[4])
{
    (void)random;
    float x = 50 * u, y = 50 * v, w = 1 + (knobs[0] - 0.5f) * 0.8f * x + (knobs[1] - 0.5f) * 0.8f * y;
    memcpy(position, (float[]){x, y, w - 0.2f, w}, 4 * sizeof(float));
}

static void meshes_that_pass_behind_the_eye(void **state)
{
    expect_covered_once(*state, past_the_eye);
}

static float slanted_depth(float x, float y, const float knobs[4])
{
    return 0.5f + (knobs[1] - 0.5f) * 4 * x + (knobs[2] - 0.5f) * 4 * y;
}

static float last_knobs[4];

static void through_near_and_far(float u, float v, const float knobs[4], uint64_t *random, float position[4])
{
    anywhere(u, v, knobs, random, position);
    position[2] = slanted_depth(position[0] / position[3], position[1] / position[3], knobs) * position[3];
    memcpy(last_knobs, knobs, sizeof last_knobs);
}

static void meshes_cut_by_the_near_and_far_planes(void **state)
{
    canvas *c = *state;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        draw_mesh(c, through_near_and_far, seed);
        for (unsigned i = 0; i < CANVAS_WIDTH * CANVAS_HEIGHT; i++) {
            unsigned x = i % CANVAS_WIDTH, y = i / CANVAS_WIDTH;
            float position[4];
            at_pixel((float)x + 0.5f, (float)y + 0.5f, position);
            float from_middle = fabsf(slanted_depth(position[0], position[1], last_knobs) - 0.5f);
            bool is_on_the_cut = fabsf(from_middle - 0.5f) < 1e-3f;
            expect_count(c, x, y, is_on_the_cut ? canvas_pixel(c, x, y)[0] != 0 : from_middle < 0.5f, seed);
        }
    }
}

static void top_and_left_edges_own_their_pixels(void **state)
{
    canvas *c = *state;
    static const float corners[][2] = {{60.5f, 61.5f}, {67.5f, 61.5f}, {60.5f, 66.5f}, {67.5f, 66.5f}};
    canvas_vertex vertices[4];
    for (unsigned i = 0; i < 4; i++) {
        vertices[i] = (canvas_vertex){.color = {1}};
        at_pixel(corners[i][0], corners[i][1], vertices[i].position);
    }
    count_coverage(c, vertices, 4, (uint32_t[]){0, 1, 2, 1, 2, 3}, 6);
    for (unsigned i = 0; i < CANVAS_WIDTH * CANVAS_HEIGHT; i++) {
        unsigned x = i % CANVAS_WIDTH, y = i / CANVAS_WIDTH;
        expect_count(c, x, y, x >= 60 && x < 67 && y >= 61 && y < 66, 0);
    }
}

static void a_position_that_is_not_finite_draws_nothing(void **state)
{
    canvas *c = *state;
    static const float bad[] = {NAN, INFINITY, -INFINITY};
    for (unsigned i = 0; i < COUNT_OF(bad) * 4; i++) {
        canvas_vertex vertices[] = {{{-1, -1, 0, 1}, {1}}, {{3, -1, 0, 1}, {1}}, {{-1, 3, 0, 1}, {1}}};
        vertices[1].position[i % 4] = bad[i / 4];
        count_coverage(c, vertices, 3, NULL, 0);
        for (unsigned k = 0; k < CANVAS_WIDTH * CANVAS_HEIGHT; k++)
            expect_count(c, k % CANVAS_WIDTH, k / CANVAS_WIDTH, 0, i);
    }
}

static int set_up(void **state)
{
    *state = canvas_create("3", NULL);
    return 0;
}

static int tear_down(void **state)
{
    canvas_destroy(*state);
    return 0;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(top_and_left_edges_own_their_pixels),
        cmocka_unit_test(edges_through_pixel_centres),
        cmocka_unit_test(random_meshes),
        cmocka_unit_test(meshes_of_slivers),
        cmocka_unit_test(meshes_beyond_the_guard_band),
        cmocka_unit_test(meshes_that_pass_behind_the_eye),
        cmocka_unit_test(meshes_cut_by_the_near_and_far_planes),
        cmocka_unit_test(a_position_that_is_not_finite_draws_nothing),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
