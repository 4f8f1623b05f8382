/* How many lanes a shader's waves have.
 *
 * Each register of a wave is an independent chain, so a wider wave hides more latency and shares more scalar
 * work. But its code takes that much longer to compile, and its slowest lane holds more lanes in a loop.
 */
#include "base/debug.h"
#include "passes/passes.h"
#include "raster/kernel/kernel.h"

enum {
    /* In pass_cost's units: the largest shaders that get four registers. */
    MAX_WIDE_FRAGMENT = 600,
    MAX_WIDE_COMPUTE = 300,
};

typedef struct summary {
    uint64_t cost;
    bool has_loop, has_barrier, samples;
} summary;

static summary summarize(const ir_module *module)
{
    summary found = {0};
    ir_foreach_nested (instr, ir_entry(module)->root) {
        found.cost += pass_cost(instr);
        found.has_loop |= instr->op == IR_OP_LOOP;
        found.samples |= ir_descriptor_count(instr->op) == 2;
        found.has_barrier |= instr->op == IR_OP_BARRIER;
    }
    return found;
}

/* The time of a small shader with a loop goes on the loop's chain, and compiling it again costs little. A
 * filter fills the registers at half that width, and gains nothing from more. */
static unsigned fragment_width(const ir_module *module, unsigned register_lanes)
{
    summary shader = summarize(module);
    return register_lanes * (shader.has_loop && !shader.samples && shader.cost <= MAX_WIDE_FRAGMENT ? 4 : 2);
}

/* A barrier costs the same for a wave of any width. A wave that is not full needs masks throughout. */
static unsigned compute_width(const ir_module *module, unsigned register_lanes)
{
    summary shader = summarize(module);
    unsigned width = register_lanes * (shader.has_barrier && shader.cost <= MAX_WIDE_COMPUTE ? 4 : 2);
    uint32_t count = ir_workgroup_invocations(&module->info);
    while (width > 4 && (width / 2 >= count || (width > register_lanes && count % width)))
        width /= 2;
    return width;
}

unsigned raster_choose_width(const raster_shader *shader, unsigned register_lanes)
{
    const ir_module *module = shader->module;
    if (shader->observes_wave)
        return module->profile->subgroup_size;
    unsigned width = debug_number("width", 0);
    if (width >= 4 && width <= IR_MAX_WIDTH && (width & (width - 1)) == 0)
        return width;
    if (module->info.stage == IR_STAGE_FRAGMENT)
        return fragment_width(module, register_lanes);
    return module->info.stage == IR_STAGE_COMPUTE ? compute_width(module, register_lanes) : register_lanes;
}
