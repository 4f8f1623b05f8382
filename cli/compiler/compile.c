/* `tilewave compile` reads one shader, runs the optimizer, and prints the result in the form that --emit
 * names. Each form has one `emitter` function. */
#include <stdlib.h>
#include <unistd.h>

#include "cli/compiler/commands.h"
#include "cli/compiler/gpu_options.h"
#include "cli/compiler/loops.h"
#include "cli/compiler/output.h"
#include "cli/compiler/shader.h"
#include "cli/compiler/statistics.h"
#include "cli/options/source_options.h"
#include "client/setup/environment.h"
#include "ir/text/text.h"
#include "ir/try.h"
#include "raster/program/listing.h"

typedef struct compilation compilation;

/* Writes one form of a module that has just been read. */
typedef bool emitter(const compilation *c, ir_module *module, tw_error *error);

struct compilation {
    compiler_source input;
    const char *output, *profile_name;
    ir_profile profile;
    emitter *emit;
    bool json;
    const gpu_target *gpu; /* NULL for the CPU */
    compiler_gpu_options gpu_options;
    jit *jit; /* NULL for a GPU */
    pass_target passes;
    FILE *out;
};

static bool optimize(const compilation *c, ir_module *module, tw_error *error)
{
    return pass_prepare(module, error) && pass_optimize(module, &c->passes, error);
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
    if (!loop_report_create(module, &c->passes, &report, error))
        return false;
    compiler_find_do_lines(module, c->input.path, &report);
    if (c->json)
        return compiler_print_loops_json(c->out, module, &report, error);
    loop_report_print(c->out, module, &report);
    return true;
}

static gpu_options options_for_gpu(const compilation *c)
{
    return (gpu_options){c->gpu, c->gpu_options.exact_math};
}

static bool emit_gpu_code(const compilation *c, ir_module *module, gpu_form form, tw_error *error)
{
    gpu_options options = options_for_gpu(c);
    const gpu_code *code = optimize(c, module, error) ? gpu_compile(&options, module, form, error) : NULL;
    return code &&
           (fwrite(code->data, 1, code->size, c->out) == code->size || error_set(error, "out of memory"));
}

static bool emit_llvm(const compilation *c, ir_module *module, tw_error *error)
{
    if (c->gpu)
        return emit_gpu_code(c, module, GPU_FORM_LLVM, error);
    return optimize(c, module, error) && raster_list_kernel(c->jit, module, JIT_LISTING_LLVM, c->out, error);
}

static bool emit_asm(const compilation *c, ir_module *module, tw_error *error)
{
    if (c->gpu)
        return emit_gpu_code(c, module, GPU_FORM_ASM, error);
    return optimize(c, module, error) && raster_list_kernel(c->jit, module, JIT_LISTING_ASM, c->out, error);
}

static bool emit_object(const compilation *c, ir_module *module, tw_error *error)
{
    return emit_gpu_code(c, module, GPU_FORM_OBJECT, error);
}

static bool emit_statistics(const compilation *c, ir_module *module, tw_error *error)
{
    gpu_options options = options_for_gpu(c);
    gpu_statistics statistics;
    if (!optimize(c, module, error) || !gpu_measure(&options, module, &statistics, error))
        return false;
    compiler_print_statistics(c->out, c->gpu, &statistics, c->json);
    return true;
}

static bool read_form(const char *value, void *field, tw_error *error)
{
    static const struct {
        const char *name;
        emitter *emit;
    } forms[] = {{"ir", emit_ir},   {"loops", emit_loops}, {"llvm", emit_llvm},
                 {"asm", emit_asm}, {"obj", emit_object},  {"stats", emit_statistics}};
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        if (strcmp(value, forms[i].name) == 0) {
            *(emitter **)field = forms[i].emit;
            return true;
        }
    }
    return error_set(error, "expected ir, loops, llvm, asm, obj or stats");
}

static bool read_target(const char *value, void *field, tw_error *error)
{
    const gpu_target **gpu = field;
    *gpu = gpu_find_target(value);
    return *gpu || strcmp(value, "cpu") == 0 || error_set(error, "expected cpu, %s", gpu_target_names);
}

static const option options[] = {
    {"emit", 0, "FORM", read_form, offsetof(compilation, emit),
     "ir (the default), loops, llvm, asm, obj or stats"},
    {"json", 0, NULL, option_read_flag, offsetof(compilation, json),
     "print the loops or the statistics as JSON"},
    {"target", 0, "NAME", read_target, offsetof(compilation, gpu),
     "cpu (the default), gfx1030, gfx1100, or sm_90 and the like"},
    {"profile", 0, "NAME|FILE", option_read_text, offsetof(compilation, profile_name),
     "the GPU whose arithmetic to follow (default: the target's own)"},
    {"set", 0, "NAME=VALUE", option_read_setting, offsetof(compilation, input.options.settings),
     OPTION_SET_HELP},
    {"allow-outside", 0, NULL, option_read_flag, offsetof(compilation, input.options.boundary.allows_outside),
     "let the shader include files outside its folder"},
    {"output", 'o', "FILE", option_read_text, offsetof(compilation, output),
     "write here, not to standard output"},
    {0},
};

static bool compile(arena *a, arena *scratch, void *context, tw_error *error)
{
    const compilation *c = context;
    ir_module *module = compiler_read_shader(a, scratch, &c->input, &c->profile, error);
    return module && c->emit(c, module, error);
}

/* The whole result is made before any of it is written, so a failure leaves no part of one. */
static bool compile_to_text(compilation *c, char **text, size_t *size, tw_error *error)
{
    c->out = open_memstream(text, size);
    if (!c->out)
        return error_set(error, "%s: out of memory", c->input.path);
    arena memory = {0};
    bool ok = ir_try(&memory, compile, c, error);
    arena_free(&memory);
    if (fclose(c->out) != 0 && ok)
        ok = error_set(error, "out of memory");
    return ok || compiler_blame_shader(c->input.path, error);
}

static bool choose_passes(compilation *c, tw_error *error)
{
    if (c->gpu) {
        gpu_options gpu = options_for_gpu(c);
        c->passes = gpu_pass_target(&gpu);
        return true;
    }
    tw_config config = config_read();
    c->jit = jit_create_for_listing(&config, error);
    if (c->jit)
        c->passes = *jit_pass_target(c->jit);
    return c->jit;
}

/* What is wrong with the options taken together, or NULL. */
static const char *find_conflict(const compilation *c)
{
    if (c->json && c->emit != emit_loops && c->emit != emit_statistics)
        return "--json needs --emit loops or --emit stats";
    if (!c->gpu && (c->emit == emit_object || c->emit == emit_statistics))
        return "--emit obj and --emit stats need a GPU as the --target";
    if (!c->gpu && c->gpu_options.exact_math)
        return "--exact-math needs a GPU as the --target";
    if (c->emit == emit_object && !c->output && isatty(STDOUT_FILENO))
        return "an object is not text; name a file with -o";
    return NULL;
}

int compiler_compile(int argc, char **argv)
{
    overwrite_check overwrites = {0};
    compilation c = {.emit = emit_ir, .input.overwrites = &overwrites};
    command_line line = {
        .usage = "SHADER [OPTION]...",
        .about = "Compiles GLSL (.vert, .tesc, .tese, .geom, .frag, .comp, or a Shadertoy file),\n"
                 "HLSL (.hlsl), SPIR-V (.spv) or IR text (.tir).\n"
                 "ir is the optimized shader; llvm and asm are its code for the target.\n"
                 "For the CPU that has default fixed function, and TILEWAVE_CPU picks the instruction set.\n"
                 "For a GPU, obj is the object file, and stats counts instructions, registers and waves.\n"
                 "loops explains each loop: its counters, its trip count, and what was done to it.",
        .examples = "  tilewave compile waves.frag\n"
                    "  tilewave compile waves.frag --emit loops\n"
                    "  TILEWAVE_CPU=avx2 tilewave compile waves.frag --emit asm -o waves.s\n"
                    "  tilewave compile waves.frag --target gfx1100 --emit stats\n"
                    "  tilewave compile scan.comp --target sm_90 --emit asm -o scan.ptx\n",
        .groups = {{options, &c},
                   {source_option_table, &c.input.options.settings},
                   {compiler_gpu_option_table, &c.gpu_options}},
        .operand = "SHADER",
        .min_operands = 1,
        .max_operands = 1};
    if (!options_parse(&line, argc, argv))
        return line.status;
    if (find_conflict(&c))
        return options_usage_error(&line, "%s", find_conflict(&c));
    c.input.path = line.operands[0];
    compiler_catch_llvm_failure(c.input.path);

    tw_error error;
    if (!compiler_choose_profile(c.profile_name, c.gpu, &c.gpu_options, &c.profile, &error))
        return process_fail(&error);
    char *text = NULL;
    size_t size = 0;
    bool ok = choose_passes(&c, &error) &&
              overwrite_add_input(&overwrites, c.input.path, COMPILER_SHADER_USE, &error) &&
              device_declare_profile(&overwrites, c.profile_name, &error) &&
              compiler_declare_output(&overwrites, c.output, &error) &&
              compile_to_text(&c, &text, &size, &error) &&
              compiler_write_output(c.output, text, size, &error);
    free(text);
    jit_destroy(c.jit);
    overwrite_free(&overwrites);
    return ok ? STATUS_DONE : process_fail(&error);
}
