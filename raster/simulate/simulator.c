/* Describes a draw's or a dispatch's state to the executor, and answers the kernel's calls for each wave. */
#include "raster/simulate/simulator.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/debug.h"
#include "raster/kernel/abi.h"
#include "raster/simulate/texture_unit.h"

bool raster_simulator_init(raster_simulator *simulator, const gpu_executor *executor, const char *target,
                           tw_error *error)
{
    simulator->executor = executor;
    simulator->exact_math = strcmp(target, "gfx1100,exact-math") == 0;
    return simulator->exact_math || strcmp(target, "gfx1100") == 0 ||
           error_set(error, "TILEWAVE_TARGET is '%s'; expected gfx1100 or gfx1100,exact-math", target);
}

void raster_simulator_report(const raster_simulator *simulator)
{
    if (simulator->executed && debug_has("executed", NULL))
        fprintf(stderr, "tilewave: the simulator executed %" PRIu64 " instructions\n", simulator->executed);
}

/* The shader is marked as one that observes its wave, since that gives its kernels the profile's waves,
 * filled in order. */
bool raster_simulator_adopt(raster_simulator *simulator, raster_shader *shader, const ir_spirv_source *source,
                            tw_error *error)
{
    ir_stage stage = shader->module->info.stage;
    if (stage != IR_STAGE_VERTEX && ir_is_pre_rasterization(stage)) {
        if (!atomic_exchange(&simulator->has_warned, true))
            fputs("tilewave: warning: tessellation and geometry shaders have no gfx1100 code, and run on the "
                  "CPU\n",
                  stderr);
        return true;
    }
    ir_spirv_source under_profile = *source;
    under_profile.profile = shader->module->profile;
    shader->simulator = simulator;
    shader->observes_wave = true;
    shader->machine_code = simulator->executor->compile(&under_profile, simulator->exact_math, error);
    return shader->machine_code;
}

void raster_simulator_release(raster_shader *shader)
{
    if (shader->machine_code)
        shader->simulator->executor->free(shader->machine_code);
    shader->machine_code = NULL;
}

/* One call of a kernel. */
typedef struct run {
    const raster_kernel_source *source;
    raster_uniforms uniforms;
    gpu_work work;
} run;

static void describe(void *context, gpu_binding binding, uint32_t element, gpu_descriptor *descriptor,
                     rdna_region *memory)
{
    const run *r = context;
    const raster_resources *resources = &r->source->linkage->resources;
    uint32_t index = raster_binding_index(resources, &(ir_instr){.imm = {binding.set, binding.binding}});
    if (index == resources->bindings.count) /* the CPU's passes have found that nothing depends on it */
        return;
    raster_descriptor_array array = r->uniforms.descriptors[index];
    const raster_descriptor *from = &array.first[MIN(element, array.count - 1)];
    if (from->view || from->sampler) {
        raster_describe_texture(from, descriptor);
        return;
    }
    descriptor->address = (uintptr_t)from->address;
    descriptor->size = from->size;
    *memory = (rdna_region){from->address, from->size, !r->source->shader->writes_buffers};
}

static bool use_texture_unit(void *context, rdna_image_request *request)
{
    return raster_run_image_request(&((const run *)context)->uniforms, request);
}

/* The hardware numbers a format's channels from the lowest bits up, and selects them into place. */
static void describe_format(const raster_format *from, rdna_format *format, uint8_t selects[4])
{
    static const rdna_encoding encodings[] = {
        [RASTER_UNORM] = RDNA_UNORM,     [RASTER_SNORM] = RDNA_SNORM, [RASTER_USCALED] = RDNA_USCALED,
        [RASTER_SSCALED] = RDNA_SSCALED, [RASTER_UINT] = RDNA_UINT,   [RASTER_SINT] = RDNA_SINT,
        [RASTER_SFLOAT] = RDNA_FLOAT,    [RASTER_UFLOAT] = RDNA_FLOAT};
    if (from->encoding >= COUNT_OF(encodings))
        return;
    format->encoding = encodings[from->encoding];
    for (unsigned c = 0; c < 4; c++) {
        unsigned place = 0;
        for (unsigned other = 0; other < 4; other++)
            place += from->channels[other].bits && from->channels[other].shift < from->channels[c].shift;
        selects[c] = from->channels[c].bits ? RDNA_SELECT_CHANNEL + place
                     : c == 3               ? RDNA_SELECT_ONE
                                            : RDNA_SELECT_ZERO;
        if (from->channels[c].bits)
            format->bits[place] = from->channels[c].bits;
    }
}

static bool describe_vertices(run *r, tw_error *error)
{
    const raster_vertex_key *key = &r->source->key->vertex;
    gpu_work *work = &r->work;
    for (unsigned location = 0; location < RASTER_MAX_ATTRIBUTES; location++) {
        const raster_format *format = raster_format_get(key->formats[location]);
        if (!format || !(r->source->shader->inputs >> location & 1))
            continue;
        const raster_fetch_state *fetch = &r->uniforms.fetch_states[location];
        rdna_buffer *buffer = &work->attributes[location].buffer;
        *buffer = (rdna_buffer){(uintptr_t)fetch->address, fetch->stride, MAX(fetch->last + 1, fetch->last),
                                .bounds = RDNA_INDEX};
        describe_format(format, &work->attributes[location].format, buffer->selects);
    }
    work->per_instance = key->per_instance;
    work->base_vertex = r->uniforms.base_vertex;
    work->base_instance = r->uniforms.base_instance;
    work->draw_index = r->uniforms.draw_index;
    return !key->has_divisor || error_set(error, "the ABI has no instance divisors");
}

static void fail(const run *r, raster_simulator *simulator, tw_error *error)
{
    static const char *const stages[] = {
        [IR_STAGE_VERTEX] = "vertex", [IR_STAGE_FRAGMENT] = "fragment", [IR_STAGE_COMPUTE] = "compute"};
    error_prepend(error, "on the simulator, in a %s shader: ", stages[r->source->shader->module->info.stage]);
    if (!atomic_exchange(&simulator->failed, true))
        simulator->error = *error;
}

static void run_wave(void *context, const void *data, ir_invocation *invocation)
{
    (void)data, (void)invocation;
    run *r = context;
    const raster_shader *shader = r->source->shader;
    tw_error error;
    if (!shader->simulator->failed &&
        !shader->simulator->executor->run(shader->machine_code, &r->work, &error))
        fail(r, shader->simulator, &error);
}

static void run_workgroup(run *r, const raster_compute_params *params)
{
    for (unsigned axis = 0; axis < 3; axis++) {
        r->work.workgroup[axis] = (uint32_t)params->workgroup_id[axis];
        r->work.workgroup_count[axis] = (uint32_t)params->workgroup_count[axis];
    }
    run_wave(r, NULL, NULL);
}

void raster_run_simulated_kernel(jit_kernel *code, const raster_kernel_source *source, const void *params)
{
    ir_stage stage = source->shader->module->info.stage;
    raster_any_params own;
    memcpy(&own, params, raster_params_size(stage));
    run r = {source, *own.vertex.uniforms,
             .work = {own.vertex.uniforms->push_constants, source->linkage->resources.push_size, describe,
                      use_texture_unit, &r, .varyings = source->linkage->varyings}};
    r.uniforms.simulating = (raster_simulating){run_wave, &r, &r.work.wave};
    own.vertex.uniforms = &r.uniforms;
    tw_error error;
    if (stage == IR_STAGE_VERTEX && !describe_vertices(&r, &error))
        fail(&r, source->shader->simulator, &error);
    if (stage == IR_STAGE_COMPUTE)
        run_workgroup(&r, params);
    else
        jit_kernel_run(code, &own);
    source->shader->simulator->executed += r.work.executed;
}

bool raster_simulator_check(const raster_simulator *simulator, tw_error *error)
{
    if (simulator->failed)
        *error = simulator->error;
    return !simulator->failed;
}
