/* Hands the buffers and images, as the CPU target has set them up, to the client's dispatcher. */
#include "cli/compiler/run/device.h"

#include "client/render/dispatch.h"
#include "client/setup/device_select.h"

static dispatch_binding describe_image(uint32_t binding, const raster_image *image)
{
    const raster_format *format = raster_format_get(image->format);
    const raster_level *level = &image->levels[0];
    return (dispatch_binding){binding,          raster_image_row(image, 0, 0, 0),
                              level->row_pitch, image->format,
                              level->width,     level->height,
                              format->size,     !raster_format_is_integer(format)};
}

bool run_on_device(arena *a, const run_job *job, const raster_program *program, const run_image *images,
                   tw_error *error)
{
    uint32_t count;
    const ir_binding *used = raster_program_bindings(program, &count);
    dispatch_binding *bindings = arena_array(a, dispatch_binding, count);
    ir_spirv_source source = {0};
    if (!bindings)
        return error_set(error, "out of memory for the shader's bindings");
    if (!compiler_read_spirv(a, &job->shader, &source, NULL, error))
        return false;
    const ir_dispatch *given = &job->dispatch;
    dispatch_job work = {{.words = source.words, .word_count = source.word_count},
                         {given->counts[0], given->counts[1], given->counts[2]},
                         given->push_constants,
                         sizeof given->push_constants,
                         bindings,
                         0};
    for (uint32_t i = 0; i < count; i++) {
        const ir_buffer *buffer = ir_find_buffer(given, used[i].binding);
        if (buffer)
            bindings[work.binding_count++] =
                (dispatch_binding){buffer->binding, buffer->data, .size = buffer->size};
        else if (images[i].view.image.format)
            bindings[work.binding_count++] = describe_image(used[i].binding, &images[i].view.image);
    }
    device *d = device_open_named(job->device, &(device_options){0}, error);
    bool ok = d && device_dispatch(d, &work, error);
    device_close(d);
    return ok;
}
