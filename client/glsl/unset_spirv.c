/* The SPIR-V half of unset.h. One pass finds the markers, and a second copies the module with a store of
 * OpUndef in place of each. For a driver other than Tilewave, OpUndef is later patched to OpConstantNull. */
#include "client/glsl/reflect.h"
#include "client/glsl/unset.h"

typedef ARRAY(uint32_t) word_list;

typedef struct id_facts {
    uint32_t mentions; /* in the code of functions; a literal that looks like the id counts too */
    uint32_t marked;   /* of a marker's load: the variable that it reads */
    uint32_t undef;    /* of a type: the id of its OpUndef, or 0 until one is needed */
    bool is_dropped;   /* it is left out of the copy, and so are its name and decorations */
    bool is_written;   /* of a variable: the code copied so far stores to it, or points into it */
} id_facts;

typedef struct rewriter {
    arena *scratch;
    glsl_module module;
    id_facts *facts;
    uint32_t bound;
    word_list declarations, undefs, code;
} rewriter;

static bool is_marker(const rewriter *w, uint32_t id)
{
    return strncmp(w->module.ids[id].name, UNSET_MARKER, strlen(UNSET_MARKER)) == 0;
}

static void find_markers(rewriter *w)
{
    bool in_code = false;
    const uint32_t *load = NULL;
    glsl_foreach_instruction (in, &w->module.spirv) {
        SpvOp op = glsl_op_of(in);
        in_code |= op == SpvOpFunction;
        for (uint32_t i = 1; in_code && op != SpvOpVariable && op != SpvOpLine && i < glsl_length_of(in);
             i++) {
            if (in[i] < w->bound)
                w->facts[in[i]].mentions++;
        }
        if (op == SpvOpLoad)
            load = in;
        if (op == SpvOpStore && is_marker(w, in[1]) && load && load[2] == in[2]) {
            w->facts[in[1]].is_dropped = w->facts[in[2]].is_dropped = true;
            w->facts[in[2]].marked = load[3];
        }
    }
    /* Without its marker, glslang would have left out a variable that nothing uses. */
    for (id_facts *id = w->facts; id < w->facts + w->bound; id++) {
        if (id->marked && w->facts[id->marked].mentions == 1)
            w->facts[id->marked].is_dropped = true;
    }
}

static void append(rewriter *w, word_list *list, const uint32_t *instruction)
{
    for (uint32_t i = 0; i < glsl_length_of(instruction); i++)
        array_push(w->scratch, list, instruction[i]);
}

static void store_undef(rewriter *w, uint32_t variable)
{
    uint32_t type = (uint32_t)(glsl_variable_type(&w->module, &w->module.ids[variable]) - w->module.ids);
    uint32_t *undef = &w->facts[type].undef;
    if (!*undef) {
        *undef = w->bound++;
        append(w, &w->undefs, (uint32_t[]){3u << SpvWordCountShift | SpvOpUndef, type, *undef});
    }
    append(w, &w->code, (uint32_t[]){3u << SpvWordCountShift | SpvOpStore, variable, *undef});
}

/* glslang passes each argument in a variable of its own, and fills that in unless the parameter is `out`. */
static void unset_out_arguments(rewriter *w, const uint32_t *call)
{
    for (uint32_t i = 4; i < glsl_length_of(call); i++) {
        const glsl_id *argument = &w->module.ids[call[i]];
        if (glsl_opcode(argument) == SpvOpVariable && argument->definition[3] == SpvStorageClassFunction &&
            strcmp(argument->name, "param") == 0 && !w->facts[call[i]].is_written)
            store_undef(w, call[i]);
    }
}

/* The id that an instruction defines, describes or writes to, for the kinds that may be dropped. Else 0. */
static uint32_t subject(const uint32_t *in)
{
    SpvOp op = glsl_op_of(in);
    if (op == SpvOpName || op == SpvOpDecorate || op == SpvOpStore)
        return in[1];
    return op == SpvOpVariable || op == SpvOpLoad ? in[2] : 0;
}

static void rewrite_instruction(rewriter *w, const uint32_t *in)
{
    SpvOp op = glsl_op_of(in);
    const id_facts *facts = &w->facts[subject(in)];
    if (op == SpvOpLoad && facts->marked && !w->facts[facts->marked].is_dropped)
        store_undef(w, facts->marked);
    if (facts->is_dropped)
        return;
    if (op == SpvOpStore || op == SpvOpAccessChain)
        w->facts[in[op == SpvOpStore ? 1 : 3]].is_written = true;
    if (op == SpvOpFunctionCall)
        unset_out_arguments(w, in);
    bool in_code = w->code.count || op == SpvOpFunction;
    append(w, op == SpvOpUndef ? &w->undefs : in_code ? &w->code : &w->declarations, in);
}

static void join(rewriter *w, word_list *list, const uint32_t *words, size_t count)
{
    for (size_t i = 0; i < count; i++)
        array_push(w->scratch, list, words[i]);
}

void unset_rewrite_spirv(glsl_unit *u)
{
    rewriter w = {.scratch = &u->scratch};
    glsl_reflect(w.scratch, &u->result.spirv, &w.module);
    w.bound = w.module.id_count;
    w.facts = arena_array(w.scratch, id_facts, w.bound);
    find_markers(&w);
    word_list *all = &w.declarations;
    join(&w, all, w.module.spirv.words, GLSL_HEADER_WORDS);
    glsl_foreach_instruction (in, &w.module.spirv)
        rewrite_instruction(&w, in);
    join(&w, all, w.undefs.data, w.undefs.count);
    join(&w, all, w.code.data, w.code.count);
    all->data[GLSL_BOUND_WORD] = w.bound;
    u->result.spirv = (glsl_spirv){all->data, all->count, .expects_zeros = !u->is_vulkan};
}

void glsl_zero_undefined(glsl_module *m)
{
    uint32_t *words = (uint32_t *)m->spirv.words; /* the module's own copy */
    glsl_foreach_instruction (in, &m->spirv) {
        if (glsl_op_of(in) == SpvOpUndef)
            words[in - words] += SpvOpConstantNull - SpvOpUndef;
    }
}
