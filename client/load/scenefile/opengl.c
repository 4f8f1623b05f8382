/* Bridges two conventions in which OpenGL differs from Vulkan: the range of clip-space z, and the
 * provoking vertex, which supplies a `flat` varying.
 *
 * For z, a forward taint analysis over the SPIR-V marks each value that comes from the projection matrix.
 * If such values flow only into gl_Position, through loads, stores and matrix products, the shader cannot
 * observe the range of z, and needs no conversion. For the provoking vertex, we rotate the indices of each
 * primitive. */
#include "client/load/scenefile/reader.h"

typedef enum value_kind {
    UNSEEN,
    ORDINARY,
    PROJECTED, /* the camera's projection times something, or a variable that holds only such values */
    POSITION   /* a pointer to gl_Position */
} value_kind;

typedef struct tracer {
    const glsl_module *module;
    const scene_material *material;
    uint8_t *kinds; /* by id */
    bool writes_position;
} tracer;

static bool holds_projection(const tracer *t, const glsl_member *member)
{
    array_foreach (uniform, &t->material->frame_uniforms) {
        if (scene_is_projection(uniform->quantity) && member->offset && uniform->offset == *member->offset)
            return true;
    }
    return false;
}

/* What an access chain's first step leads to. */
static value_kind kind_of_member(const tracer *t, const uint32_t *chain)
{
    const glsl_id *base = &t->module->ids[chain[3]], *index = &t->module->ids[chain[4]];
    if (glsl_opcode(base) != SpvOpVariable || glsl_opcode(index) != SpvOpConstant)
        return ORDINARY;
    const glsl_id *type = glsl_variable_type(t->module, base);
    if (index->definition[3] >= type->member_count)
        return ORDINARY;
    const glsl_member *member = &type->members[index->definition[3]];
    if (type->built_in && member->name && strcmp(member->name, "gl_Position") == 0)
        return POSITION;
    bool is_material = base->binding && *base->binding == BINDING_MATERIAL;
    return is_material && holds_projection(t, member) ? PROJECTED : ORDINARY;
}

static bool trace_store(tracer *t, uint32_t pointer, uint32_t value)
{
    const glsl_id *variable = &t->module->ids[pointer];
    bool is_projected = t->kinds[value] == PROJECTED;
    if (t->kinds[pointer] == POSITION) {
        t->writes_position = true;
        return is_projected;
    }
    if (glsl_opcode(&t->module->ids[value]) == SpvOpUndef)
        return true;
    if (t->kinds[pointer] == UNSEEN) {
        bool is_own =
            glsl_opcode(variable) == SpvOpVariable && variable->definition[3] != SpvStorageClassOutput;
        t->kinds[pointer] = is_own && is_projected ? PROJECTED : ORDINARY;
    }
    return is_projected == (t->kinds[pointer] == PROJECTED);
}

/* Whether the words from `first` on are ordinary values. A literal may pass for an id, which errs safely. */
static bool trace_operands(tracer *t, const uint32_t *in, uint32_t first)
{
    for (uint32_t i = first; i < glsl_length_of(in); i++) {
        if (in[i] >= t->module->id_count || (glsl_op_of(in) == SpvOpExtInst && i == 4))
            continue;
        if (t->kinds[in[i]] >= PROJECTED)
            return false;
        t->kinds[in[i]] = ORDINARY;
    }
    return true;
}

/* False if the instruction could tell the range of z. */
static bool trace(tracer *t, const uint32_t *in)
{
    switch (glsl_op_of(in)) {
    case SpvOpLine:
    case SpvOpVariable:
        return true;
    case SpvOpAccessChain:
        t->kinds[in[2]] = kind_of_member(t, in);
        return trace_operands(t, in, 3) && (t->kinds[in[2]] == ORDINARY || glsl_length_of(in) == 5);
    case SpvOpStore:
        return trace_store(t, in[1], in[2]);
    case SpvOpLoad:
    case SpvOpMatrixTimesMatrix:
    case SpvOpMatrixTimesVector:
        if (t->kinds[in[3]] != PROJECTED)
            return trace_operands(t, in, 3);
        t->kinds[in[2]] = PROJECTED;
        return trace_operands(t, in, 4);
    default:
        return trace_operands(t, in, 1);
    }
}

bool scenefile_only_projects(doc_value draw, const scenefile_shader *vertex, const scene_material *material)
{
    const glsl_module *m = &vertex->module;
    tracer t = {m, material, arena_array(&draw.reader->scratch, uint8_t, m->id_count), false};
    bool in_code = false;
    glsl_foreach_instruction (in, &m->spirv) {
        in_code |= glsl_op_of(in) == SpvOpFunction;
        if (in_code && !trace(&t, in))
            return false;
    }
    return t.writes_position;
}

bool scenefile_reads_flat(const scenefile_shader *fragment)
{
    const glsl_module *m = &fragment->module;
    for (const glsl_id *input = NULL; (input = glsl_next_variable(m, SpvStorageClassInput, input));) {
        if (input->used && (input->is_flat || glsl_variable_type(m, input)->is_flat))
            return true;
    }
    return false;
}

const scene_mesh *scenefile_put_last_vertex_first(doc_value draw, const scene_mesh *source)
{
    scene *s = draw.reader->scene;
    if (source && source->topology == SCENE_POINTS)
        return source;
    void **slot = hash_map_slot(&draw.reader->scratch, &scenefile_of(draw)->rotated, &source, sizeof(void *));
    if (*slot)
        return *slot;
    scene_mesh mesh = source ? *source : (scene_mesh){.vertex_count = 3};
    uint32_t size = mesh.topology == SCENE_LINES ? 2 : 3;
    uint32_t count = (mesh.indices ? mesh.index_count : mesh.vertex_count) / size * size;
    uint32_t *indices = arena_array(&s->bulk, uint32_t, count);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t from = i % size ? i - 1 : i + size - 1;
        indices[i] = mesh.indices ? mesh.indices[from] : from;
    }
    mesh.indices = indices;
    mesh.index_count = count;
    return *slot = scene_add_mesh(s, mesh);
}
