/* Links a shader in one walk over its instructions, which notes what it reads and writes. Varyings are
 * packed: each component takes the next free index when the walk first finds that something reads it. */
#include "raster/kernel/shader.h"

#include "ir/shader/wave.h"
#include "passes/passes.h"

_Static_assert(RASTER_MAX_VARYINGS - IR_MAX_LOCATIONS == 0, "each location needs a varying");
_Static_assert(IR_BUILTIN_COUNT <= 32, "a mask has a bit for each built-in");

void raster_linkage_init(raster_linkage *linkage)
{
    *linkage = (raster_linkage){.w_varying = RASTER_NO_VARYING};
    memset(linkage->varyings, RASTER_NO_VARYING, sizeof linkage->varyings);
}

/* A bit for each component of `value` that some instruction uses. */
static unsigned used_components(const ir_instr *value)
{
    unsigned used = 0;
    ir_foreach_use (use, value)
        used |=
            use->user->op == IR_OP_EXTRACT ? 1u << use->user->imm[0] : bit_mask(ir_type_count(value->type));
    return used;
}

static void add_varying(raster_linkage *linkage, uint8_t *index)
{
    if (*index == RASTER_NO_VARYING)
        *index = linkage->varying_count++;
}

static void add_varyings(raster_linkage *linkage, const ir_instr *load)
{
    unsigned used = used_components(load);
    for (unsigned c = 0; c < IR_MAX_COMPONENTS; c++) {
        if (used >> c & 1)
            add_varying(linkage, &linkage->varyings[load->imm[0]][load->imm[1] + c]);
    }
    linkage->flat_locations |= (uint64_t)(load->imm[2] == IR_FLAT) << load->imm[0];
    if (ir_lacks_perspective(load->imm[2]))
        add_varying(linkage, &linkage->w_varying);
}

static bool stores_alpha(const ir_instr *store)
{
    ir_type type = ir_source(store, 0)->type;
    return store->imm[0] == 0 && store->imm[1] + ir_type_count(type) == 4 && ir_type_is_float(type);
}

/* The clipper interpolates clip distances, so they are stored as varyings. Cull distances only go into the
 * outcode. */
static void add_distances(raster_linkage *linkage, raster_shader *shader, const ir_instr *store)
{
    unsigned location = store->imm[0], end = store->imm[1] + ir_type_count(ir_source(store, 0)->type);
    for (unsigned c = store->imm[1]; c < end; c++) {
        shader->distances |= 1u << ((location - IR_CLIP_DISTANCES) * 4 + c);
        if (location < IR_CULL_DISTANCES)
            add_varying(linkage, &linkage->varyings[location][c]);
    }
}

static unsigned io_word_count(const ir_instr *access)
{
    return ir_type_count((access->op == IR_OP_LOAD_IO ? access : ir_source(access, 2))->type);
}

raster_word_range raster_io_range(const ir_instr *access)
{
    raster_word_range range = {4 * access->imm[1],
                               4 * (access->imm[1] + access->imm[2]) - io_word_count(access)};
    const ir_instr *word = ir_source(access, 1);
    if (ir_is_const(word))
        range.first = range.last = (uint32_t)CLAMP(word->constant->bits[0], range.first, range.last);
    return range;
}

static void add_io(raster_shader *shader, const ir_instr *access)
{
    raster_word_range range = raster_io_range(access);
    for (uint32_t location = range.first / 4; location <= (range.last + io_word_count(access) - 1) / 4;
         location++)
        shader->io[access->imm[0]] |= (uint64_t)1 << location;
}

void raster_link_primitive_ids(raster_linkage *linkage, raster_shader *fragment)
{
    fragment->builtin_inputs |= 1u << IR_BUILTIN_PRIMITIVE_ID;
    add_varying(linkage, &linkage->varyings[IR_SCALARS_LOCATION][IR_PRIMITIVE_ID_WORD % 4]);
}

static bool link_instr(raster_linkage *linkage, raster_shader *shader, const ir_instr *instr, tw_error *error)
{
    ir_stage stage = shader->module->info.stage;
    if (!ir_check_interface(stage, instr, error))
        return false;
    shader->textures |= raster_resources_add(&linkage->resources, shader->module->arena, instr);
    switch (instr->op) {
    case IR_OP_LOAD_INPUT:
    case IR_OP_INTERPOLATE:
        shader->inputs |= (uint64_t)1 << instr->imm[0];
        if (stage == IR_STAGE_FRAGMENT)
            add_varyings(linkage, instr);
        return true;
    case IR_OP_STORE_OUTPUT:
        shader->outputs |= (uint64_t)1 << instr->imm[0];
        if (instr->imm[0] >= IR_CLIP_DISTANCES)
            add_distances(linkage, shader, instr);
        shader->writes_alpha |= stores_alpha(instr);
        return true;
    case IR_OP_LOAD_IO:
    case IR_OP_STORE_IO:
        add_io(shader, instr);
        return true;
    case IR_OP_EMIT_VERTEX:
        shader->streams |= 1u << instr->imm[0];
        return true;
    case IR_OP_LOAD_BUILTIN:
        shader->builtin_inputs |= 1u << instr->imm[0];
        if (stage == IR_STAGE_FRAGMENT && instr->imm[0] == IR_BUILTIN_PRIMITIVE_ID)
            raster_link_primitive_ids(linkage, shader);
        return true;
    case IR_OP_STORE_BUILTIN:
        shader->builtin_outputs |= 1u << instr->imm[0];
        shader->writes_depth |= instr->imm[0] == IR_BUILTIN_FRAG_DEPTH;
        shader->writes_stencil |= instr->imm[0] == IR_BUILTIN_FRAG_STENCIL;
        shader->writes_sample_mask |= instr->imm[0] == IR_BUILTIN_SAMPLE_MASK;
        return true;
    case IR_OP_DISCARD:
        shader->discards = true;
        return true;
    case IR_OP_STORE:
    case IR_OP_ATOMIC:
    case IR_OP_STORE_BUFFER:
    case IR_OP_ATOMIC_BUFFER:
    case IR_OP_STORE_IMAGE:
    case IR_OP_ATOMIC_IMAGE:
        shader->writes_buffers = true;
        raster_accesses_add(&shader->writes, &linkage->resources, instr);
        return true;
    default:
        if (instr->op == IR_OP_LOAD || ir_descriptor_count(instr->op))
            raster_accesses_add(&shader->reads, &linkage->resources, instr);
        return true;
    }
}

bool raster_check_compute_shader(const ir_module *module, tw_error *error)
{
    const uint32_t *size = module->info.workgroup_size;
    uint64_t count = 1;
    for (unsigned i = 0; i < 3; i++)
        count *= MIN(size[i], RASTER_MAX_INVOCATIONS + 1);
    return (count && count <= RASTER_MAX_INVOCATIONS) ||
           error_set(error, "the workgroup size is %ux%ux%u; a workgroup has from 1 to %d invocations",
                     size[0], size[1], size[2], RASTER_MAX_INVOCATIONS);
}

raster_shader raster_summarize_shader(const ir_module *module)
{
    raster_shader shader = {.module = module, .observes_wave = ir_observes_wave(module)};
    ir_foreach_nested (instr, ir_entry(module)->root) {
        shader.cost += pass_cost(instr);
        shader.has_loop |= instr->op == IR_OP_LOOP;
        shader.has_barrier |= instr->op == IR_OP_BARRIER;
        shader.has_image_ops |= ir_has_trait(instr, IR_IMAGE);
        shader.samples |= ir_has_trait(instr, IR_SAMPLER);
    }
    return shader;
}

bool raster_link_shader(raster_linkage *linkage, raster_shader *shader, const ir_module *module,
                        tw_error *error)
{
    *shader = raster_summarize_shader(module);
    if (!ir_check_modes(module, error) ||
        (module->info.stage == IR_STAGE_COMPUTE && !raster_check_compute_shader(module, error)))
        return false;
    ir_foreach_nested (instr, ir_entry(module)->root) {
        if (!link_instr(linkage, shader, instr, error))
            return error_wrap(error, "%s", ir_source_location_prefix(module, instr->source_location));
    }
    return true;
}

/* What rasterization and transform feedback need of the last pre-rasterization shader's vertices. */
static raster_io_layout final_layout(const raster_linkage *linkage)
{
    const raster_shader *last = linkage->last;
    raster_io_layout layout = (uint64_t)1 << IR_POSITION_LOCATION | last->outputs >> IR_CLIP_DISTANCES
                                                                                         << IR_CLIP_DISTANCES;
    for (uint32_t left = last->builtin_outputs; left; left &= left - 1)
        layout |= (uint64_t)1 << ir_builtin_word(__builtin_ctz(left)) / 4;
    for (unsigned word = 0; word < 4 * IR_MAX_LOCATIONS; word++)
        layout |= (uint64_t)(linkage->varyings[word / 4][word % 4] != RASTER_NO_VARYING) << word / 4;
    size_t count;
    const ir_capture *captures = ir_captures(last->module, &count);
    for (size_t i = 0; i < count; i++)
        layout |= (uint64_t)1 << captures[i].word / 4;
    return layout;
}

/* Either tessellation shader may state a mode. */
static uint32_t tessellation_mode(const raster_shader *shaders, ir_mode mode)
{
    const ir_module *control = shaders[IR_STAGE_TESS_CONTROL].module,
                    *evaluation = shaders[IR_STAGE_TESS_EVALUATION].module;
    return (control ? control->info.modes[mode] : 0) ?: evaluation ? evaluation->info.modes[mode] : 0;
}

static void link_tessellation(raster_linkage *linkage, const raster_shader *shaders)
{
    linkage->tessellation = (raster_tessellation){
        .domain = tessellation_mode(shaders, IR_MODE_DOMAIN),
        .spacing = tessellation_mode(shaders, IR_MODE_SPACING),
        .is_clockwise = tessellation_mode(shaders, IR_MODE_WINDING) == IR_WINDING_CLOCKWISE,
        .makes_points = tessellation_mode(shaders, IR_MODE_POINTS),
        .patch_vertices = tessellation_mode(shaders, IR_MODE_OUTPUT_VERTICES) ?: 1,
    };
    linkage->patch_layout = shaders[IR_STAGE_TESS_CONTROL].io[IR_IO_PATCH] |
                            shaders[IR_STAGE_TESS_EVALUATION].io[IR_IO_PATCH] |
                            (uint64_t)1 << IR_OUTER_LEVELS_WORD / 4 | (uint64_t)1 << IR_INNER_LEVELS_WORD / 4;
}

/* It goes backwards, since each shader stores what the next one reads. */
void raster_link_stages(raster_linkage *linkage, raster_shader shaders[IR_STAGE_COUNT])
{
    raster_shader *next = NULL;
    for (raster_shader *shader = &shaders[IR_STAGE_GEOMETRY]; shader >= &shaders[IR_STAGE_VERTEX]; shader--) {
        if (!shader->module)
            continue;
        if (!next)
            linkage->last = shader;
        shader->input_layout = shader->io[IR_IO_INPUT];
        shader->output_layout =
            (next ? next->input_layout : final_layout(linkage)) | shader->io[IR_IO_OUTPUT];
        if (next)
            next->input_layout = shader->output_layout;
        next = shader;
    }
    linkage->needs_primitive_ids = shaders[IR_STAGE_FRAGMENT].builtin_inputs >> IR_BUILTIN_PRIMITIVE_ID & 1 &&
                                   !shaders[IR_STAGE_GEOMETRY].module;
    link_tessellation(linkage, shaders);
}
