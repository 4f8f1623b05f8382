/* Chooses how many lanes a shader's waves have, by a heuristic on the shader's cost, loops and barriers.
 *
 * A wave may span several SIMD registers. Each register is an independent dependency chain, so a wider wave
 * hides more latency, and shares its scalar work among more lanes. But its code takes longer to compile, and
 * in a divergent loop more lanes wait for the slowest one.
 */
#include "base/debug.h"
#include "raster/kernel/kernel.h"

enum {
    MIN_WIDTH = RASTER_QUAD_PIXELS,

    NORMAL_REGISTERS = 2, /* that a fragment or compute wave spans */
    WIDE_REGISTERS = 4,
    MAX_REGISTER_LANES = 16, /* four such registers would be mostly padding in a small draw */

    /* The largest shaders that get wide waves, in the units of pass_cost. */
    MAX_WIDE_FRAGMENT = 600,
    MAX_WIDE_SAMPLING = 3000,
    MAX_WIDE_COMPUTE = 300,
};

/* A small shader with a loop is bound by the latency of the loop's dependency chain, and is cheap to compile
 * even at twice the usual width. A texture sample starts with a long chain too, from the derivatives to the
 * addresses, and its filter is strip-mined, so most of its code does not grow. */
static unsigned fragment_width(const raster_shader *shader, unsigned register_lanes)
{
    bool is_wide = shader->samples ? shader->cost <= MAX_WIDE_SAMPLING && register_lanes < MAX_REGISTER_LANES
                                   : shader->has_loop && shader->cost <= MAX_WIDE_FRAGMENT;
    return register_lanes * (is_wide ? WIDE_REGISTERS : NORMAL_REGISTERS);
}

/* A barrier has a fixed cost for each wave, so a small shader with barriers gets wide waves. The width is
 * then halved while half would hold the whole workgroup. It is also halved, down to one register, while the
 * last wave would be partly empty, since that needs lane masks throughout the kernel. */
static unsigned compute_width(const raster_shader *shader, unsigned register_lanes)
{
    bool is_wide = shader->has_barrier && shader->cost <= MAX_WIDE_COMPUTE;
    unsigned width = register_lanes * (is_wide ? WIDE_REGISTERS : NORMAL_REGISTERS);
    uint32_t count = ir_workgroup_invocations(&shader->module->info);
    while (width > MIN_WIDTH && (width / 2 >= count || (width > register_lanes && count % width)))
        width /= 2;
    return width;
}

unsigned raster_choose_width(const raster_shader *shader, unsigned register_lanes)
{
    const ir_module *module = shader->module;
    if (shader->observes_wave)
        return module->profile->subgroup_size;
    unsigned width = debug_number("width", 0);
    if (width >= MIN_WIDTH && width <= IR_MAX_WIDTH && (width & (width - 1)) == 0)
        return width;
    if (module->info.stage == IR_STAGE_FRAGMENT)
        return fragment_width(shader, register_lanes);
    return module->info.stage == IR_STAGE_COMPUTE ? compute_width(shader, register_lanes) : register_lanes;
}
