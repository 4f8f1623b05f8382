/* However a list of triangles is cut into draws, instances and strips, and whatever the rasterizer then puts
 * together again, the picture is the same. */
#include "base/array.h"
#include "tests/raster/canvas.h"

enum {
    CORNERS = 6
};

typedef struct scatter {
    canvas *canvas;
    raster_fixed_state state;
    canvas_vertex *vertices;
    uint32_t count;
} scatter;

/* Blended, so that order shows. Each vertex is near the one before. */
static scatter make_scatter(uint32_t count)
{
    scatter s = {canvas_create("3", NULL), canvas_state(), NULL, count};
    s.state.blend[0] = canvas_blend(VK_BLEND_FACTOR_SRC_ALPHA, VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA);
    s.vertices = arena_array(&s.canvas->arena, canvas_vertex, count);
    uint64_t random = count;
    float place[2] = {0};
    for (canvas_vertex *v = s.vertices; v < s.vertices + count; v++) {
        for (unsigned k = 0; k < 2; k++) {
            place[k] += test_random_float(&random, -0.03f, 0.03f);
            v->position[k] = place[k] = CLAMP(place[k], -1, 1);
        }
        v->position[3] = 1;
        for (unsigned k = 0; k < 4; k++)
            v->color[k] = test_random_float(&random, 0, 1);
    }
    return s;
}

static uint64_t draw_at_once(const scatter *s, const uint32_t *indices, size_t index_count)
{
    canvas_begin(s->canvas);
    canvas_draw(s->canvas, s->canvas->solid, &s->state, s->vertices, s->count, indices, index_count);
    canvas_end(s->canvas);
    return canvas_hash(s->canvas);
}

static void add_draw(const scatter *s, raster_draw draw, const raster_vertex_buffer *buffers)
{
    draw.program = s->canvas->solid;
    draw.state = &s->state;
    draw.vertex_buffers = buffers;
    tw_error error;
    assert_true(raster_add_draw(s->canvas->device, &draw, &error));
}

static raster_vertex_buffer buffer_from(const scatter *s, uint32_t first)
{
    return (raster_vertex_buffer){.address = (const uint8_t *)&s->vertices[first],
                                  .size = (s->count - first) * sizeof *s->vertices,
                                  .stride = sizeof *s->vertices};
}

/* There are enough for three batches, so the memory of the first jobs is used again. */
static void draws_that_repeat_their_state_equal_one_draw(void **state)
{
    (void)state;
    scatter s = make_scatter(70000 * CORNERS);
    uint64_t expected = draw_at_once(&s, NULL, 0);
    canvas_begin(s.canvas);
    for (uint32_t first = 0; first < s.count; first += CORNERS) {
        raster_vertex_buffer buffer = buffer_from(&s, first / 2);
        add_draw(&s,
                 (raster_draw){.count = CORNERS,
                               .first_vertex = (int32_t)first / 2,
                               .instance_count = 1,
                               .repeats_state = true},
                 &buffer);
    }
    canvas_end(s.canvas);
    assert_int_equal(canvas_hash(s.canvas), expected);
    canvas_destroy(s.canvas);
}

/* The instances are alike but for their colours. */
static uint64_t draw_instances(scatter *s, uint32_t divisor, uint32_t at_once)
{
    static const uint32_t indices[CORNERS] = {0, 1, 2, 2, 1, 4};
    raster_vertex_buffer buffers[2] = {buffer_from(s, 0), buffer_from(s, 0)};
    buffers[1].per_instance = true;
    buffers[1].divisor = divisor;
    s->state.attributes[1].buffer = 1;
    s->state.blend[0] = canvas_blend(VK_BLEND_FACTOR_SRC_ALPHA, VK_BLEND_FACTOR_ONE);
    canvas_begin(s->canvas);
    for (uint32_t first = 0; first < s->count; first += at_once) {
        add_draw(s,
                 (raster_draw){.indices = (const uint8_t *)indices,
                               .index_size = sizeof *indices,
                               .count = CORNERS,
                               .first_instance = first / divisor,
                               .instance_count = at_once},
                 buffers);
    }
    canvas_end(s->canvas);
    return canvas_hash(s->canvas);
}

static void instances_that_share_waves_equal_those_drawn_alone(void **state)
{
    (void)state;
    scatter s = make_scatter(2501);
    uint64_t undivided = draw_instances(&s, 1, s.count), divided = draw_instances(&s, 3, s.count);
    assert_int_not_equal(undivided, divided);
    assert_int_equal(draw_instances(&s, 1, 1), undivided);
    assert_int_equal(draw_instances(&s, 3, 1), divided);
    canvas_destroy(s.canvas);
}

/* Some are longer than a chunk, and many indices have a byte in common with a restart. */
static void check_restarts(VkPrimitiveTopology topology)
{
    static const uint32_t lengths[] = {5000, 3, 1, 2047, 40, 4097, 2};
    scatter s = make_scatter(512);
    ARRAY(uint32_t) joined = {0}, list = {0};
    for (size_t part = 0; part < COUNT_OF(lengths); part++) {
        uint32_t first = 250 + (uint32_t)part;
        for (uint32_t i = 0; i < lengths[part]; i++) {
            array_push(&s.canvas->arena, &joined, first + i % 13);
            const uint32_t fan[] = {i - 1, i, 0}, strip[] = {i - 2, i - 1 + i % 2, i - i % 2};
            const uint32_t *corners = topology == VK_PRIMITIVE_TOPOLOGY_TRIANGLE_FAN ? fan : strip;
            for (unsigned k = 0; i >= 2 && k < 3; k++)
                array_push(&s.canvas->arena, &list, first + corners[k] % 13);
        }
        array_push(&s.canvas->arena, &joined, UINT32_MAX);
    }
    s.state.blend[0] = canvas_blend(VK_BLEND_FACTOR_ONE, VK_BLEND_FACTOR_ONE);
    s.state.cull_mode = VK_CULL_MODE_BACK_BIT;
    uint64_t expected = draw_at_once(&s, list.data, list.count);
    s.state.topology = topology;
    s.state.primitive_restart = true;
    assert_int_equal(draw_at_once(&s, joined.data, joined.count), expected);
    canvas_destroy(s.canvas);
}

static void strips_and_fans_with_restarts_equal_their_triangles(void **state)
{
    (void)state;
    check_restarts(VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP);
    check_restarts(VK_PRIMITIVE_TOPOLOGY_TRIANGLE_FAN);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(draws_that_repeat_their_state_equal_one_draw),
        cmocka_unit_test(instances_that_share_waves_equal_those_drawn_alone),
        cmocka_unit_test(strips_and_fans_with_restarts_equal_their_triangles),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
