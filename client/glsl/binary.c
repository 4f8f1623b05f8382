/* Shaders that come as SPIR-V. Reflection and drivers both trust their input, so a file is validated first.
 */
#include <errno.h>
#include <spirv-tools/libspirv.h>

#include "base/os/file.h"
#include "base/process/subprocess.h"
#include "client/glsl/reflect.h"
#include "client/glsl/unit.h"

enum {
    MAX_FILE_SIZE = 8 << 20,
    MAX_IDS = 1 << 20,
    VALIDATION_SECONDS = 10,
    ENTRY_NAME_WORD = 3
};

/* Writes the first fault, or nothing. */
static void validate(void *module, FILE *out)
{
    const glsl_spirv *spirv = module;
    spv_diagnostic fault = NULL;
    if (spvValidateBinary(spvContextCreate(SPV_ENV_VULKAN_1_3), spirv->words, spirv->word_count, &fault))
        fputs(fault ? fault->error : "the validator gives no reason", out);
}

bool glsl_choose_entry_point(glsl_unit *u)
{
    static const struct {
        SpvExecutionModel model;
        const char *name;
    } stages[] = {
        [GLSL_VERTEX] = {SpvExecutionModelVertex, "vertex"},
        [GLSL_TESS_CONTROL] = {SpvExecutionModelTessellationControl, "tessellation control"},
        [GLSL_TESS_EVALUATION] = {SpvExecutionModelTessellationEvaluation, "tessellation evaluation"},
        [GLSL_GEOMETRY] = {SpvExecutionModelGeometry, "geometry"},
        [GLSL_FRAGMENT] = {SpvExecutionModelFragment, "fragment"},
        [GLSL_COMPUTE] = {SpvExecutionModelGLCompute, "compute"}};
    glsl_spirv *spirv = &u->result.spirv;
    uint32_t *words = arena_array(&u->scratch, uint32_t, spirv->word_count + 1), function = 0;
    uint32_t *out = mempcpy(words, spirv->words, GLSL_HEADER_WORDS * sizeof *words);
    glsl_foreach_instruction (in, spirv) {
        SpvOp op = glsl_op_of(in);
        bool is_mode = op == SpvOpExecutionMode || op == SpvOpExecutionModeId;
        if (op == SpvOpEntryPoint && !function && in[1] == stages[u->stage].model) {
            const uint32_t *interface =
                in + ENTRY_NAME_WORD + strlen((const char *)&in[ENTRY_NAME_WORD]) / 4 + 1;
            uint32_t *start = out;
            function = in[2];
            out = mempcpy(out, in, ENTRY_NAME_WORD * sizeof *in);
            out = mempcpy(out, (const char[8]){"main"}, 8);
            out = mempcpy(out, interface, (size_t)(in + glsl_length_of(in) - interface) * sizeof *in);
            *start = (uint32_t)(out - start) << SpvWordCountShift | op;
        } else if (op != SpvOpEntryPoint && (!is_mode || in[1] == function)) {
            out = mempcpy(out, in, glsl_length_of(in) * sizeof *in);
        }
    }
    *spirv = (glsl_spirv){.words = words, .word_count = (size_t)(out - words)};
    u->result.states_locations = true;
    return function ||
           error_set(u->error, "%s: it holds no %s shader", u->request->shader.path, stages[u->stage].name);
}

bool glsl_read_binary(glsl_unit *u)
{
    const char *path = u->request->shader.path;
    glsl_spirv *spirv = &u->result.spirv;
    size_t size;
    array_push(&u->scratch, &u->result.files, path);
    spirv->words = (const uint32_t *)file_read_at_most(&u->scratch, path, MAX_FILE_SIZE, &size, u->error);
    if (!spirv->words)
        return false;
    spirv->word_count = size / sizeof(uint32_t);
    if (size % sizeof(uint32_t) || spirv->word_count < GLSL_HEADER_WORDS || spirv->words[0] != SpvMagicNumber)
        return error_set(u->error, "%s: this is not a SPIR-V module, or it is cut off", path);
    if (spirv->words[GLSL_BOUND_WORD] > MAX_IDS)
        return error_set(u->error, "%s: its ids pass the limit of %d", path, MAX_IDS);
    text_buffer fault = {0};
    subprocess_outcome outcome = subprocess_run(
        &u->scratch, validate, spirv, (subprocess_budget){VALIDATION_SECONDS, SUBPROCESS_MEMORY}, &fault);
    if (outcome != SUBPROCESS_DONE)
        return error_set(u->error, "%s: cannot validate it: %s", path,
                         outcome == SUBPROCESS_NOT_STARTED ? strerror(errno) : "it is damaged or too large");
    if (fault.count)
        return error_set(u->error, "%s: not valid SPIR-V for Vulkan: %.*s", path,
                         (int)MIN(fault.count, strcspn(fault.data, "\n")), fault.data);
    return glsl_choose_entry_point(u);
}

bool glsl_holds_fragment_shader(const char *path)
{
    arena scratch = {0};
    glsl_result result;
    tw_error ignored;
    bool holds = glsl_compile(&scratch, &(glsl_request){.shader.path = path, .stage = GLSL_FRAGMENT}, &result,
                              &ignored);
    arena_free(&scratch);
    return holds;
}

/* A string may hold line breaks. */
static void join_lines_of_strings(char *text)
{
    bool is_quoted = false;
    for (char *c = text; *c; c++) {
        is_quoted ^= *c == '"';
        c += *c == '\\' && c[1];
        if (*c == '\n' && is_quoted)
            *c = ' ';
    }
}

char *glsl_disassemble(arena *a, const glsl_spirv *spirv)
{
    spv_context context = spvContextCreate(SPV_ENV_UNIVERSAL_1_6);
    spv_text listing = NULL;
    spvBinaryToText(context, spirv->words, spirv->word_count, SPV_BINARY_TO_TEXT_OPTION_NO_HEADER, &listing,
                    NULL);
    char *text = listing ? arena_strdup(a, listing->str) : NULL;
    spvTextDestroy(listing);
    spvContextDestroy(context);
    if (text)
        join_lines_of_strings(text);
    return text;
}
