/* The command line of `tilewave compile`. It finds the shaders (units.c), has each printed in the form that
 * --emit names (forms.c), and joins the results. */
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/json/json_text.h"
#include "base/process/process.h"
#include "cli/compiler/commands.h"
#include "cli/compiler/compile/forms.h"
#include "cli/compiler/compile/statistics.h"
#include "cli/compiler/output.h"
#include "cli/compiler/profile.h"
#include "cli/options/source_options.h"
#include "golden/suite.h"
#include "ir/try.h"

typedef struct compilation {
    compiler_source input;
    const char *output, *pass, *baseline;
    const compiler_form *form;
    bool json, is_folder;
    device_options device;
    compiler_job job;
    bool has_failures; /* a folder has shaders that do not compile */
    char *text;
    size_t size;
} compilation;

static bool read_form(const char *value, void *field, tw_error *error)
{
    return (*(const compiler_form **)field = compiler_find_form(value)) ||
           error_set(error, "expected ir, loops, llvm, asm, obj, lines or stats");
}

static bool read_target(const char *value, void *field, tw_error *error)
{
    const gpu_target **gpu = field;
    *gpu = gpu_find_target(value);
    return *gpu || strcmp(value, "cpu") == 0 || error_set(error, "expected cpu, %s", gpu_target_names);
}

static const option options[] = {
    {"emit", 0, "FORM", read_form, offsetof(compilation, form),
     "ir (the default), loops, llvm, asm, obj, lines or stats"},
    {"json", 0, NULL, option_read_flag, offsetof(compilation, json),
     "print the loops, lines or statistics as JSON"},
    {"baseline", 0, "FILE", option_read_text, offsetof(compilation, baseline),
     "an earlier table from --emit stats --json, to compare with"},
    {"pass", 0, "N|NAME", option_read_text, offsetof(compilation, pass), "only that pass or tab of a scene"},
    {"target", 0, "NAME", read_target, offsetof(compilation, job.gpu.target),
     "cpu (the default), gfx1030, gfx1100, or sm_90 and the like"},
    {"profile", 0, "NAME|FILE", option_read_text, offsetof(compilation, device.profile),
     "the GPU whose arithmetic to follow (default: the target's own)"},
    {"set", 0, "NAME=VALUE", option_read_setting, offsetof(compilation, input.options.settings),
     OPTION_SET_HELP},
    {"allow-outside", 0, NULL, option_read_flag, offsetof(compilation, input.options.boundary.allows_outside),
     "let the shader include files outside its folder"},
    {"output", 'o', "FILE", option_read_text, offsetof(compilation, output),
     "write here, not to standard output"},
    {0},
};

static bool is_form(const compilation *c, const char *name)
{
    return strcmp(c->form->name, name) == 0;
}

static bool emit(arena *a, arena *scratch, void *context, tw_error *error)
{
    const compilation *c = context;
    ir_spirv_source source = c->job.unit->spirv;
    source.profile = &c->job.profile;
    ir_module *module = compiler_read_module(a, scratch, c->job.unit->path, source, error);
    return module && c->form->emit(&c->job, module, error);
}

/* Within a folder, a shader's name starts from there, so that a table can be compared with that of a copy. */
static json_t *row_name(const compilation *c, const char *name)
{
    size_t length = c->is_folder ? strlen(c->input.path) : 0;
    return json_of_text(name + length + (length && name[length] == '/'));
}

/* A folder's table goes on past a shader that fails. */
static bool note_failure(compilation *c, const char *name, const tw_error *error)
{
    if (!c->is_folder)
        return false;
    c->has_failures = true;
    process_fail(error);
    json_array_append_new(
        c->job.items, json_pack("{so so}", "shader", row_name(c, name), "error", json_of_text(error->text)));
    return true;
}

static bool compile_unit(compilation *c, const compiler_unit *unit, bool is_alone, tw_error *error)
{
    if (!is_alone && !c->job.items) {
        json_t *name = json_of_text(unit->name);
        fprintf(c->job.out, "%s==> %s <==\n", ftell(c->job.out) ? "\n" : "", json_string_value(name));
        json_decref(name);
    }
    size_t first = json_array_size(c->job.items);
    arena memory = {0};
    c->job.unit = unit;
    bool ok = ir_try(&memory, emit, c, error) || compiler_blame_shader(unit->path, error);
    arena_free(&memory);
    for (size_t i = first; !is_alone && i < json_array_size(c->job.items); i++)
        json_object_set_new(json_array_get(c->job.items, i), "shader", row_name(c, unit->name));
    return ok || note_failure(c, unit->name, error);
}

/* An object file holds one shader, which for a scene is that of its last pass. */
static bool compile_file(compilation *c, arena *a, const char *path, tw_error *error)
{
    compiler_source file = c->input;
    compiler_units units = {0};
    file.path = path;
    if (!overwrite_add_input(file.overwrites, path, COMPILER_SHADER_USE, error))
        return false;
    if (!compiler_find_units(a, &file, c->pass, &units, error) && !compiler_blame_shader(path, error))
        return note_failure(c, path, error);
    bool takes_last = is_form(c, "obj"),
         is_alone = (units.count == 1 || takes_last) && !c->is_folder && !c->baseline;
    for (size_t i = takes_last ? units.count - 1 : 0; i < units.count; i++) {
        if (!compile_unit(c, &units.data[i], is_alone, error))
            return false;
    }
    return true;
}

static bool compile_folder(compilation *c, arena *a, tw_error *error)
{
    golden_names names = {0};
    if (!golden_list_files(a, c->input.path, &names, error))
        return false;
    bool ends_in_slash = c->input.path[strlen(c->input.path) - 1] == '/';
    array_foreach (name, &names) {
        const char *path = arena_printf(a, "%s%s%s", c->input.path, ends_in_slash ? "" : "/", *name);
        if (compiler_is_shader_file(a, path) && !compile_file(c, a, path, error))
            return false;
    }
    return json_array_size(c->job.items) || error_set(error, "%s: this folder has no shaders", c->input.path);
}

static void print_json(FILE *out, const json_t *value)
{
    json_dumpf(value, out, JSON_INDENT(2));
    fputc('\n', out);
}

/* A file's report has the figures of its last shader at the top, with or without a table. */
static bool print_statistics(const compilation *c, tw_error *error)
{
    json_t *rows = c->job.items, *last = json_array_get(rows, json_array_size(rows) - 1);
    bool is_table = json_object_get(last, "shader");
    json_t *report = c->is_folder ? json_object() : json_copy(last);
    if (is_table)
        statistics_make_table(report, c->job.gpu.target, rows);
    bool ok = !c->baseline || statistics_compare(report, c->baseline, error);
    if (ok)
        (c->json ? print_json : is_table ? statistics_print_table : statistics_print)(c->job.out, report);
    json_decref(report);
    return ok;
}

static bool choose_passes(compiler_job *job, tw_error *error)
{
    if (job->gpu.target) {
        job->passes = gpu_pass_target(&job->gpu);
        return true;
    }
    tw_config config = config_read();
    job->jit = jit_create_for_listing(&config, error);
    if (job->jit)
        job->passes = *jit_pass_target(job->jit);
    return job->jit;
}

static bool prepare(compilation *c, tw_error *error)
{
    overwrite_check *overwrites = c->input.overwrites;
    c->job.gpu.exact_math = c->device.exact_math;
    c->job.items = c->json || is_form(c, "stats") ? json_array() : NULL;
    c->job.out = open_memstream(&c->text, &c->size);
    return (c->job.out || error_set(error, "out of memory")) &&
           compiler_choose_profile(&c->device, c->job.gpu.target, &c->job.profile, error) &&
           choose_passes(&c->job, error) && device_declare_profile(overwrites, c->device.profile, error) &&
           (!c->baseline || overwrite_add_input(overwrites, c->baseline, "this is the baseline", error)) &&
           compiler_declare_output(overwrites, c->output, error);
}

/* The whole result is made before any of it is written, so a failure leaves no part of one. */
static int compile_all(void *context, arena *a)
{
    compilation *c = context;
    tw_error error;
    bool ok = prepare(c, &error) &&
              (c->is_folder ? compile_folder(c, a, &error) : compile_file(c, a, c->input.path, &error));
    if (ok && is_form(c, "stats"))
        ok = print_statistics(c, &error);
    else if (ok && c->json)
        print_json(c->job.out, c->job.items);
    ok = ok && ((fflush(c->job.out) == 0 && !ferror(c->job.out)) || error_set(&error, "out of memory")) &&
         compiler_write_output(c->output, c->text, c->size, &error);
    return !ok ? process_fail(&error) : c->has_failures ? STATUS_BAD_INPUT : STATUS_DONE;
}

/* What is wrong with the options taken together, or NULL. */
static const char *find_conflict(const compilation *c)
{
    if (c->json && !c->form->has_json)
        return "--json needs --emit loops, lines or stats";
    if ((c->is_folder || c->baseline) && !is_form(c, "stats"))
        return "a folder and --baseline need --emit stats";
    if (!c->job.gpu.target && is_form(c, "obj"))
        return "--emit obj needs a GPU as the --target";
    if (!c->job.gpu.target && c->device.exact_math)
        return "--exact-math needs a GPU as the --target";
    if (is_form(c, "obj") && !c->output && isatty(STDOUT_FILENO))
        return "an object is not text; name a file with -o";
    return NULL;
}

int compiler_compile(int argc, char **argv)
{
    overwrite_check overwrites = {0};
    compilation c = {.form = compiler_find_form("ir"), .input.overwrites = &overwrites};
    command_line line = {
        .usage = "SHADER|SCENE|DIR [OPTION]...",
        .about =
            "Compiles GLSL (.vert, .tesc, .tese, .geom, .frag, .comp, or a Shadertoy file),\n"
            "HLSL (.hlsl), SPIR-V (.spv) or IR text (.tir), or every tab and pass of a scene.\n"
            "ir is the optimized shader; llvm and asm are its code for the target, and obj a GPU's object.\n"
            "For the CPU that has default fixed function, and TILEWAVE_CPU picks the instruction set.\n"
            "lines counts each source line's instructions and live registers.\n"
            "stats counts instructions, registers and waves, and for a folder makes a table.\n"
            "loops explains each loop: its counters, its trip count, and what was done to it.",
        .examples = "  tilewave compile waves.frag --emit loops\n"
                    "  TILEWAVE_CPU=avx2 tilewave compile waves.frag --emit asm -o waves.s\n"
                    "  tilewave compile waves.frag --target gfx1100 --emit lines\n"
                    "  tilewave compile shaders --target gfx1100 --emit stats --baseline before.json\n"
                    "  tilewave compile scan.comp --target sm_90 --emit asm -o scan.ptx\n",
        .groups = {{options, &c},
                   {source_option_table, &c.input.options.settings},
                   {gpu_option_table, &c.device}},
        .operand = "SHADER",
        .min_operands = 1,
        .max_operands = 1};
    if (!options_parse(&line, argc, argv))
        return line.status;
    struct stat info;
    c.input.path = line.operands[0];
    c.is_folder = stat(c.input.path, &info) == 0 && S_ISDIR(info.st_mode);
    if (find_conflict(&c))
        return options_usage_error(&line, "%s", find_conflict(&c));

    int status = process_run_with_arena(compile_all, &c);
    if (c.job.out)
        fclose(c.job.out);
    free(c.text);
    json_decref(c.job.items);
    jit_destroy(c.job.jit);
    overwrite_free(&overwrites);
    return status;
}
