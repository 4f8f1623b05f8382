/* Builds a kernel from a shader and made-up, typical draw state, so that its code can be shown without a
 * draw. */
#include "raster/program/listing.h"

#include "ir/clone.h"
#include "ir/shader/wave.h"
#include "ir/try.h"
#include "raster/program/program.h"

static void fill_ordinary_key(raster_key *key, const raster_shader *shader)
{
    for (size_t i = 0; i < COUNT_OF(key->textures); i++) {
        key->textures[i] = (raster_texture_key){
            .format = VK_FORMAT_R8G8B8A8_UNORM,
            .swizzle = {VK_COMPONENT_SWIZZLE_R, VK_COMPONENT_SWIZZLE_G, VK_COMPONENT_SWIZZLE_B,
                        VK_COMPONENT_SWIZZLE_A},
            .has_sampler = true,
            .mag_filter = VK_FILTER_LINEAR,
            .min_filter = VK_FILTER_LINEAR,
            .mipmap_mode = VK_SAMPLER_MIPMAP_MODE_LINEAR,
        };
    }
    if (shader->module->info.stage == IR_STAGE_VERTEX) {
        for (unsigned i = 0; i < RASTER_MAX_ATTRIBUTES; i++)
            key->vertex.formats[i] = VK_FORMAT_R32G32B32A32_SFLOAT;
        return;
    }
    if (shader->writes_depth)
        key->fragment.depth =
            (raster_depth_key){.format = VK_FORMAT_D32_SFLOAT, .compare = VK_COMPARE_OP_LESS, .writes = true};
    for (unsigned i = 0; i < RASTER_MAX_COLOR_TARGETS; i++) {
        if (shader->outputs >> i & 1)
            key->fragment.targets[i] =
                (raster_target_key){.format = VK_FORMAT_R8G8B8A8_UNORM, .write_mask = 0xf, .location = i};
    }
}

typedef struct listing_request {
    jit *jit;
    const ir_module *shader;
    jit_listing listing;
    FILE *out;
} listing_request;

/* With no fragment shader to say which outputs matter, all do. */
static void keep_all_outputs(raster_linkage *linkage, const raster_shader *shader)
{
    for (unsigned i = 0; i < RASTER_MAX_VARYINGS * 4; i++) {
        if (shader->outputs >> i / 4 & 1)
            linkage->varyings[i / 4][i % 4] = linkage->varying_count++;
    }
}

static bool list(arena *a, arena *scratch, void *context, tw_error *error)
{
    const listing_request *request = context;
    ir_module *kernel = ir_clone_module(a, scratch, request->shader);
    ir_stage stage = kernel->info.stage;
    raster_shader shaders[IR_STAGE_COUNT] = {0}, *shader = &shaders[stage];
    shader->module = kernel;
    unsigned lanes = jit_register_lanes(request->jit);
    if (stage != IR_STAGE_KERNEL) {
        raster_linkage *linkage = arena_new(a, raster_linkage);
        raster_linkage_init(linkage);
        if (!raster_link_shader(linkage, shader, kernel, error))
            return false;
        if (ir_is_pre_rasterization(stage))
            keep_all_outputs(linkage, shader);
        raster_link_stages(linkage, shaders);
        raster_key *key = arena_new(a, raster_key);
        fill_ordinary_key(key, shader);
        kernel = raster_kernel_builders[stage](
            a, scratch, &(raster_kernel_source){shader, linkage, key, raster_choose_width(shader, lanes)});
    }
    unsigned width = raster_choose_width(shader, lanes);
    return pass_finish(kernel, jit_pass_target(request->jit), error) &&
           jit_list(request->jit, kernel, width, request->listing, request->out, error);
}

bool raster_list_kernel(jit *j, const ir_module *shader, jit_listing listing, FILE *out, tw_error *error)
{
    arena a = {0};
    bool ok = ir_try(&a, list, &(listing_request){j, shader, listing, out}, error);
    arena_free(&a);
    return ok;
}

unsigned raster_count_registers(const jit *j, const ir_module *shader)
{
    unsigned lanes = jit_register_lanes(j);
    raster_shader summary = raster_summarize_shader(shader);
    return (unsigned)divide_up(raster_choose_width(&summary, lanes), lanes);
}
