/* Links a shader in one walk over its instructions, which notes what it reads and writes. Varyings are
 * packed: each component takes the next free index when the walk first finds that something reads it. */
#include "raster/kernel/shader.h"

#include "ir/shader/wave.h"

_Static_assert(RASTER_MAX_VARYINGS - IR_MAX_LOCATIONS == 0, "each location needs a varying");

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
    case IR_OP_STORE_BUILTIN:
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
        return true;
    default:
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

bool raster_link_shader(raster_linkage *linkage, raster_shader *shader, const ir_module *module,
                        tw_error *error)
{
    *shader = (raster_shader){.module = module, .observes_wave = ir_observes_wave(module)};
    if (module->info.stage == IR_STAGE_COMPUTE && !raster_check_compute_shader(module, error))
        return false;
    ir_foreach_nested (instr, ir_entry(module)->root) {
        if (!link_instr(linkage, shader, instr, error))
            return error_wrap(error, "%s", ir_source_location_prefix(module, instr->source_location));
    }
    return true;
}
