/* The budget for the variants of one shader. */
#include "raster/program/prepare.h"
#include "raster/program/program.h"
#include "tests/raster/canvas.h"

enum {
    FACTORS = VK_BLEND_FACTOR_ONE_MINUS_DST_ALPHA + 1,
    STATES = FACTORS * FACTORS
};
_Static_assert(STATES - RASTER_VARIANT_BUDGET > 0, "the states must not all fit");

/* Each state has its own kernel and its own pixel. */
static void draw_state(canvas *c, unsigned index)
{
    static const canvas_vertex triangle[] = {{{-1, -1, 0, 1}, {0.1f, 0.2f, 0.3f, 0.4f}},
                                             {{3, -1, 0, 1}, {0.9f, 0.8f, 0.7f, 0.6f}},
                                             {{-1, 3, 0, 1}, {0.5f, 0.5f, 0.5f, 0.5f}}};
    raster_fixed_state state = canvas_state();
    state.scissors[0] = (VkRect2D){{(int32_t)index, 0}, {1, 1}};
    canvas_draw(c, c->solid, &state, triangle, 3, NULL, 0);
    state.blend[0] = canvas_blend(index / FACTORS, index % FACTORS);
    canvas_draw(c, c->solid, &state, triangle, 3, NULL, 0);
}

static size_t count_prepared(const raster_program *program)
{
    size_t count = 0;
    for (const raster_kernel *kernel = program->kernels[IR_STAGE_FRAGMENT].kernels; kernel;
         kernel = kernel->next)
        count += kernel->code != NULL;
    return count;
}

static uint64_t draw_all(canvas *c, unsigned states_in_a_pass)
{
    for (unsigned i = 0; i < STATES; i++) {
        if (i % states_in_a_pass == 0)
            (i ? canvas_resume : canvas_begin)(c);
        draw_state(c, i);
        if ((i + 1) % states_in_a_pass == 0)
            canvas_end(c);
    }
    return canvas_hash(c);
}

static void old_variants_are_evicted_and_come_back(void **state)
{
    (void)state;
    canvas *c = canvas_create("2", NULL);
    uint64_t expected = draw_all(c, 1);
    assert_int_equal(count_prepared(c->solid), RASTER_VARIANT_BUDGET);
    assert_int_equal(draw_all(c, STATES), expected);
    assert_true(count_prepared(c->solid) > RASTER_VARIANT_BUDGET); /* one pass needed them all */
    canvas_destroy(c);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(old_variants_are_evicted_and_come_back)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
