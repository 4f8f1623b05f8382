/* tilewave compile: what the compiler makes of a shader. */
#include <stdlib.h>

#include "cli/compiler/commands.h"
#include "cli/compiler/loops.h"
#include "cli/compiler/shader.h"
#include "cli/options.h"
#include "ir/guard.h"
#include "ir/text.h"
#include "raster/listing.h"

typedef struct compilation compilation;

/* Writes one form of a module that has just been read. */
typedef bool emitter(const compilation *c, ir_module *module, tw_error *error);

struct compilation {
    const char *input, *output, *profile_name;
    ir_profile profile;
    emitter *emit;
    bool json;
    jit *compiler;
    FILE *out;
};

static bool optimize(const compilation *c, ir_module *module, tw_error *error)
{
    return pass_prepare(module, error) && pass_optimize(module, jit_pass_target(c->compiler), error);
}

static bool emit_ir(const compilation *c, ir_module *module, tw_error *error)
{
    if (!optimize(c, module, error))
        return false;
    ir_print(c->out, module);
    return true;
}

static bool emit_loops(const compilation *c, ir_module *module, tw_error *error)
{
    loop_report report;
    if (!loop_report_create(module, jit_pass_target(c->compiler), &report, error))
        return false;
    compiler_find_do_lines(module, c->input, &report);
    if (c->json)
        return compiler_print_loops_json(c->out, module, &report, error);
    compiler_print_loops(c->out, module, &report);
    return true;
}

static bool emit_llvm(const compilation *c, ir_module *module, tw_error *error)
{
    return optimize(c, module, error) && raster_list_kernel(module, JIT_LISTING_LLVM, c->out, error);
}

static bool emit_asm(const compilation *c, ir_module *module, tw_error *error)
{
    return optimize(c, module, error) && raster_list_kernel(module, JIT_LISTING_ASM, c->out, error);
}

static bool read_form(const char *value, void *field, tw_error *error)
{
    static const struct {
        const char *name;
        emitter *emit;
    } forms[] = {{"ir", emit_ir}, {"loops", emit_loops}, {"llvm", emit_llvm}, {"asm", emit_asm}};
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        if (strcmp(value, forms[i].name) == 0) {
            *(emitter **)field = forms[i].emit;
            return true;
        }
    }
    return error_set(error, "not supported; expected ir, loops, llvm or asm");
}

static bool read_target(const char *value, void *field, tw_error *error)
{
    (void)field;
    return strcmp(value, "cpu") == 0 || error_set(error, "not supported; the only target is cpu");
}

static const option options[] = {
    {"emit", 0, "FORM", read_form, offsetof(compilation, emit), "ir (the default), loops, llvm or asm"},
    {"json", 0, NULL, option_read_flag, offsetof(compilation, json), "print the loops as JSON"},
    {"target", 0, "NAME", read_target, 0, "cpu (the default); TILEWAVE_CPU picks its instruction set"},
    {"profile", 0, "NAME|FILE", option_read_text, offsetof(compilation, profile_name),
     "the GPU whose arithmetic to follow (default: portable)"},
    {"output", 'o', "FILE", option_read_text, offsetof(compilation, output),
     "write here, not to standard output"},
    {0},
};

static bool compile(arena *a, arena *scratch, void *context, tw_error *error)
{
    const compilation *c = context;
    ir_module *module = compiler_read_shader(a, scratch, c->input, &c->profile, error);
    return module && c->emit(c, module, error);
}

/* The whole result is made before any of it is written, so a failure leaves no part of one. */
static bool compile_to_text(compilation *c, char **text, size_t *size, tw_error *error)
{
    c->out = open_memstream(text, size);
    if (!c->out)
        return error_set(error, "%s: out of memory", c->input);
    arena memory = {0};
    bool ok = ir_guard(&memory, compile, c, error);
    arena_free(&memory);
    if (fclose(c->out) != 0 && ok)
        ok = error_set(error, "out of memory");
    return ok || compiler_blame_shader(c->input, error);
}

int compiler_compile(int argc, char **argv)
{
    compilation c = {.emit = emit_ir};
    command_line line = {
        .usage = "SHADER [OPTION]...",
        .about =
            "Compiles GLSL (.vert, .frag, .comp, or a Shadertoy file), SPIR-V (.spv) or IR text (.tir).\n"
            "ir is the optimized shader; llvm and asm are its kernel, with default fixed function.\n"
            "loops explains each loop: its counters, its trip count, and what was done to it.",
        .examples = "  tilewave compile waves.frag\n"
                    "  tilewave compile waves.frag --emit loops\n"
                    "  TILEWAVE_CPU=avx2 tilewave compile waves.frag --emit asm -o waves.s\n",
        .groups = {{options, &c}},
        .operand = "SHADER",
        .min_operands = 1,
        .max_operands = 1};
    if (!options_parse(&line, argc, argv))
        return line.status;
    if (c.json && c.emit != emit_loops)
        return options_usage_error(&line, "--json needs --emit loops");
    c.input = line.operands[0];

    tw_error error;
    if (!ir_profile_choose(c.profile_name, &c.profile, &error))
        return options_fail(&error);
    char *text = NULL;
    size_t size = 0;
    c.compiler = jit_create_for_listing(getenv("TILEWAVE_CPU"), &error);
    bool ok = c.compiler && compiler_check_output(c.input, c.output, &error) &&
              compile_to_text(&c, &text, &size, &error) &&
              compiler_write_output(c.output, text, size, &error);
    free(text);
    jit_destroy(c.compiler);
    return ok ? STATUS_DONE : options_fail(&error);
}
