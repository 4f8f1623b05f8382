/* Finds out whether a scene can change by itself, from its animation and from the uniforms that its shaders
 * read. */
#include "base/hash.h"
#include "client/glsl/inputs.h"
#include "client/glsl/reflect.h"
#include "client/scene/rig.h"

static bool follows_clock(uint32_t offset)
{
    return offset == offsetof(glsl_inputs, time) ||
           (offset >= offsetof(glsl_inputs, date) && offset <= offsetof(glsl_inputs, frame)) ||
           offset == offsetof(glsl_inputs, channel_time);
}

/* When in doubt, it does. */
static bool reads_clock(arena *scratch, const glsl_spirv *shader)
{
    glsl_module m;
    if (!glsl_reflect(scratch, shader, &m))
        return true;
    glsl_foreach_instruction (in, &m.spirv) {
        SpvOp op = glsl_op_of(in);
        const glsl_id *base = op == SpvOpLoad || op == SpvOpAccessChain || op == SpvOpInBoundsAccessChain
                                  ? &m.ids[in[3]]
                                  : NULL;
        if (!base || !base->binding || *base->binding != BINDING_INPUTS)
            continue;
        const glsl_id *block = glsl_variable_type(&m, base),
                      *index = op != SpvOpLoad && glsl_length_of(in) > 4 ? &m.ids[in[4]] : NULL;
        if (!index || glsl_opcode(index) != SpvOpConstant || index->definition[3] >= block->member_count)
            return true;
        const uint32_t *offset = block->members[index->definition[3]].offset;
        if (!offset || follows_clock(*offset))
            return true;
    }
    return false;
}

/* `seen` holds the shaders that have been looked at, since many materials share a few. */
static bool material_moves(arena *scratch, hash_map *seen, const scene_material *material)
{
    const scene_program *p = &material->program;
    const glsl_spirv *const shaders[] = {p->vertex, p->tess_control, p->tess_evaluation, p->geometry,
                                         p->fragment};
    for (size_t i = 0; i < COUNT_OF(shaders); i++) {
        void **slot =
            shaders[i] ? hash_map_slot(scratch, seen, &shaders[i]->words, sizeof shaders[i]->words) : NULL;
        if (shaders[i] && (!slot || (!*slot && reads_clock(scratch, shaders[i]))))
            return true;
        if (slot)
            *slot = seen;
    }
    array_foreach (uniform, &material->frame_uniforms) {
        if (uniform->quantity == SCENE_TIME || uniform->quantity == SCENE_FRAME_INDEX)
            return true;
    }
    return false;
}

bool scene_is_still(const scene *s)
{
    arena scratch = {0};
    hash_map seen = {0};
    bool moves = scene_has_feedback(s) || s->compute.shader || s->stage.turn_seconds > 0 ||
                 (s->rig && s->rig->tracks.count);
    array_foreach (material, &s->materials)
        moves = moves || material_moves(&scratch, &seen, *material);
    arena_free(&scratch);
    return !moves;
}
