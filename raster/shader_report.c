/* Compiles a shader afresh from its SPIR-V, to count and print what the passes make of it. The driver
 * offers this as VK_KHR_pipeline_executable_properties. */
#include "raster/shader_report.h"

#include <stdlib.h>

#include "ir/text/text.h"
#include "ir/try.h"
#include "passes/loops/report.h"
#include "raster/device.h"
#include "raster/program/listing.h"

typedef struct report_request {
    const raster_device *device;
    ir_spirv_source source;
    raster_report *report;
    FILE *streams[RASTER_REPORT_TEXT_COUNT]; /* all, or none */
} report_request;

static bool write_report(arena *a, arena *scratch, void *context, tw_error *error)
{
    const report_request *request = context;
    ir_module *module = ir_read_spirv(a, scratch, &request->source, error);
    loop_report loops;
    if (!module || !loop_report_create(module, jit_pass_target(request->device->compiler.jit), &loops, error))
        return false;
    request->report->shared_size = module->info.stage == IR_STAGE_COMPUTE ? module->info.shared_size : 0;
    ir_foreach_nested (instr, ir_entry(module)->root) {
        request->report->instruction_count++;
        request->report->loop_count += instr->op == IR_OP_LOOP;
    }
    if (!request->streams[RASTER_REPORT_IR])
        return true;
    ir_print(request->streams[RASTER_REPORT_IR], module);
    loop_report_print(request->streams[RASTER_REPORT_LOOPS], module, &loops);
    return raster_list_kernel(request->device->compiler.jit, module, JIT_LISTING_ASM,
                              request->streams[RASTER_REPORT_ASSEMBLY], error);
}

bool raster_report_shader(const raster_device *device, const ir_spirv_source *source, bool with_texts,
                          raster_report *report, tw_error *error)
{
    report_request request = {.device = device, .source = *source, .report = report};
    request.source.profile = &device->compiler.profile;
    size_t sizes[RASTER_REPORT_TEXT_COUNT];
    bool ok = true;
    for (size_t i = 0; ok && with_texts && i < RASTER_REPORT_TEXT_COUNT; i++) {
        request.streams[i] = open_memstream(&report->texts[i], &sizes[i]);
        ok = request.streams[i] || error_set(error, "out of memory");
    }
    arena a = {0};
    ok = ok && ir_try(&a, write_report, &request, error);
    arena_free(&a);
    for (size_t i = 0; i < RASTER_REPORT_TEXT_COUNT && request.streams[i]; i++) {
        if (fclose(request.streams[i]) != 0 && ok)
            ok = error_set(error, "out of memory");
    }
    return ok;
}

void raster_report_free(raster_report *report)
{
    for (size_t i = 0; i < RASTER_REPORT_TEXT_COUNT; i++)
        free(report->texts[i]);
}
