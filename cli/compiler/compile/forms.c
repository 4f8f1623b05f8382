/* Runs the optimizer and a back end as far as each form needs. */
#include "cli/compiler/compile/forms.h"

#include <stdlib.h>

#include "cli/compiler/compile/listing.h"
#include "cli/compiler/compile/loops.h"
#include "cli/compiler/compile/statistics.h"
#include "ir/text/text.h"
#include "raster/program/listing.h"

static bool optimize(const compiler_job *job, ir_module *module, tw_error *error)
{
    return pass_prepare(module, error) && pass_optimize(module, &job->passes, error);
}

static bool emit_ir(const compiler_job *job, ir_module *module, tw_error *error)
{
    if (!optimize(job, module, error))
        return false;
    ir_print(job->out, module);
    return true;
}

static bool emit_loops(const compiler_job *job, ir_module *module, tw_error *error)
{
    loop_report report;
    if (!loop_report_create(module, &job->passes, &report, error))
        return false;
    if (!job->gpu.target)
        report.interleaved_registers = raster_count_registers(job->jit, module);
    compiler_find_do_lines(module, job->unit->path, &report);
    if (job->items)
        return compiler_add_loops_json(job->items, module, &report, error);
    loop_report_print(job->out, module, &report);
    return true;
}

static bool emit_gpu_code(const compiler_job *job, ir_module *module, gpu_form form, tw_error *error)
{
    const gpu_code *code = optimize(job, module, error) ? gpu_compile(&job->gpu, module, form, error) : NULL;
    return code &&
           (fwrite(code->data, 1, code->size, job->out) == code->size || error_set(error, "out of memory"));
}

static bool emit_llvm(const compiler_job *job, ir_module *module, tw_error *error)
{
    if (job->gpu.target)
        return emit_gpu_code(job, module, GPU_FORM_LLVM, error);
    return optimize(job, module, error) &&
           raster_list_kernel(job->jit, module, JIT_LISTING_LLVM, job->out, error);
}

static bool emit_object(const compiler_job *job, ir_module *module, tw_error *error)
{
    return emit_gpu_code(job, module, GPU_FORM_OBJECT, error);
}

/* In the module's arena. NULL on failure. */
static const char *cpu_assembly(const compiler_job *job, const ir_module *module, tw_error *error)
{
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    error_format(error, "out of memory");
    bool ok = out && raster_list_kernel(job->jit, module, JIT_LISTING_ASM, out, error);
    ok = out && fclose(out) == 0 && ok;
    jmp_buf *on_failure = module->arena->on_failure;
    module->arena->on_failure = NULL; /* its jump would leak `text` */
    const char *copy = ok ? arena_strdup(module->arena, text) : NULL;
    module->arena->on_failure = on_failure;
    free(text);
    return copy;
}

static bool make_listing(const compiler_job *job, ir_module *module, listing *result, tw_error *error)
{
    if (!optimize(job, module, error))
        return false;
    const gpu_code *code = job->gpu.target ? gpu_compile(&job->gpu, module, GPU_FORM_ASM, error) : NULL;
    const char *assembly = code ? code->data : job->gpu.target ? NULL : cpu_assembly(job, module, error);
    if (assembly)
        *result = listing_read(module, job->unit, job->gpu.target, assembly);
    return assembly;
}

static bool emit_asm(const compiler_job *job, ir_module *module, tw_error *error)
{
    listing code;
    if (!make_listing(job, module, &code, error))
        return false;
    listing_print(&code, job->out);
    return true;
}

static bool emit_lines(const compiler_job *job, ir_module *module, tw_error *error)
{
    listing code;
    if (!make_listing(job, module, &code, error))
        return false;
    listing_find_live_registers(&code);
    listing_print_lines(&code, job->out, job->items);
    return true;
}

static bool emit_statistics(const compiler_job *job, ir_module *module, tw_error *error)
{
    gpu_statistics statistics;
    listing code;
    if (job->gpu.target ? !optimize(job, module, error) || !gpu_measure(&job->gpu, module, &statistics, error)
                        : !make_listing(job, module, &code, error))
        return false;
    if (!job->gpu.target) {
        listing_find_live_registers(&code);
        statistics = listing_measure(&code);
    }
    return json_array_append_new(job->items, statistics_to_json(job->gpu.target, &statistics)) == 0 ||
           error_set(error, "out of memory");
}

const compiler_form *compiler_find_form(const char *name)
{
    static const compiler_form forms[] = {
        {"ir", emit_ir, false},           {"loops", emit_loops, true}, {"llvm", emit_llvm, false},
        {"asm", emit_asm, false},         {"obj", emit_object, false}, {"lines", emit_lines, true},
        {"stats", emit_statistics, true},
    };
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        if (strcmp(name, forms[i].name) == 0)
            return &forms[i];
    }
    return NULL;
}
