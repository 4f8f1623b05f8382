/* Refuses a scene that asks for more than the device has, and says what is missing. Vulkan leaves that to us:
 * a driver need not notice, and may then crash or draw nonsense. */
#include "client/glsl/reflect.h"
#include "client/render/internal.h"

static bool check_limit(const device *d, const char *what, uint64_t needed, const char *name, uint64_t limit,
                        tw_error *error)
{
    return needed <= limit ||
           error_set(error, "%s is %llu, but %s has a %s of %llu", what, (unsigned long long)needed,
                     d->info.name, name, (unsigned long long)limit);
}

#define CHECK_LIMIT(d, what, needed, limit, error) \
    check_limit(d, what, needed, #limit, (d)->limits.limit, error)

static bool check_feature(const device *d, bool has, const char *what, const char *name, tw_error *error)
{
    return has || error_set(error, "%s needs the feature %s, which %s lacks", what, name, d->info.name);
}

static bool check_format(const device *d, const scene_image *image, VkFormatFeatureFlags needed,
                         const char *verb, const char *remedy, tw_error *error)
{
    static const char *const names[] = {
        [SCENE_RGBA8] = "rgba8",     [SCENE_SRGBA8] = "srgb8",  [SCENE_RGBA16F] = "rgba16f",
        [SCENE_RGBA32F] = "rgba32f", [SCENE_RGBA16] = "rgba16", [SCENE_DEPTH] = "depth"};
    /* Vulkan promises filtering and blending for each of the other colour formats. */
    return device_format_has(d, renderer_format(d, image->format), needed) ||
           error_set(error, "%s cannot %s %s; in a scene file, give the pass \"format\": \"rgba16f\"%s",
                     d->info.name, verb, names[image->format], remedy);
}

static bool check_texture(const device *d, const scene_texture *texture, tw_error *error)
{
    const scene_sampler *sampler = &texture->sampler;
    if (sampler->compares)
        return check_feature(d, d->features.portability.mutableComparisonSamplers, "a shadow map",
                             "mutableComparisonSamplers", error);
    bool filters = sampler->magnify == SCENE_LINEAR || sampler->minify == SCENE_LINEAR ||
                   sampler->between_levels == SCENE_LINEAR;
    return !texture->image || !filters ||
           check_format(d, texture->image, VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT, "filter",
                        ", or the texture \"filter\": \"nearest\"", error);
}

static bool check_draw(const device *d, const scene_pass *pass, const scene_draw *draw, tw_error *error)
{
    const scene_mesh *mesh = draw->mesh;
    if (draw->material->program.blend != SCENE_OPAQUE &&
        !check_format(d, pass->target, VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BLEND_BIT, "blend into", "", error))
        return false;
    if (mesh && mesh->topology == SCENE_POINTS && !d->features.core.features.largePoints &&
        !check_feature(d, !glsl_sizes_points(draw->material->program.vertex), "a gl_PointSize other than 1",
                       "largePoints", error))
        return false;
    const scene_program *program = &draw->material->program;
    if (!check_feature(d, !program->last_vertex_provokes || d->features.provoking.provokingVertexLast,
                       "a flat input after an OpenGL geometry or tessellation shader", "provokingVertexLast",
                       error) ||
        !check_feature(d, !program->has_lower_left_domain || d->features.version >= VK_API_VERSION_1_1,
                       "an OpenGL tessellation shader", "domainOrigin", error) ||
        !check_feature(d, !pass->captures || d->features.feedback.transformFeedback, "this workload",
                       "transformFeedback", error))
        return false;
    return !mesh || !mesh->index_count ||
           CHECK_LIMIT(d, "a mesh's last index", mesh->vertex_count - 1, maxDrawIndexedIndexValue, error);
}

bool renderer_check_scene(const renderer *r, tw_error *error)
{
    const device *d = r->device;
    const scene *s = r->scene;
    array_foreach (material, &s->materials) {
        for (size_t i = 0; i < BINDING_TEXTURE_COUNT; i++) {
            if (!check_texture(d, &(*material)->textures[i], error))
                return false;
        }
    }
    array_foreach (pass, &s->passes) {
        array_foreach (draw, &(*pass)->draws) {
            if (!check_draw(d, *pass, draw, error))
                return false;
        }
    }
    return CHECK_LIMIT(d, "the storage buffer's size", s->compute.storage_size, maxStorageBufferRange, error);
}

static bool check_usage(const device *d, const glsl_usage *n, VkShaderStageFlagBits stage, tw_error *error)
{
    bool varyings_fit = stage == VK_SHADER_STAGE_VERTEX_BIT
                            ? CHECK_LIMIT(d, "the number of varying components", n->varying_components,
                                          maxVertexOutputComponents, error)
                            : CHECK_LIMIT(d, "the number of varying components", n->varying_components,
                                          maxFragmentInputComponents, error);
    return varyings_fit &&
           CHECK_LIMIT(d, "the length of gl_ClipDistance", n->clip_distances, maxClipDistances, error) &&
           CHECK_LIMIT(d, "the length of gl_CullDistance", n->cull_distances, maxCullDistances, error) &&
           CHECK_LIMIT(d, "the number of clip and cull distances", n->clip_distances + n->cull_distances,
                       maxCombinedClipAndCullDistances, error) &&
           CHECK_LIMIT(d, "the size of a workgroup", n->workgroup_size, maxComputeWorkGroupInvocations,
                       error);
}

bool renderer_check_shader(const device *d, const glsl_module *module, VkShaderStageFlagBits stage,
                           tw_error *error)
{
    const char *name = stage == VK_SHADER_STAGE_VERTEX_BIT     ? "vertex"
                       : stage == VK_SHADER_STAGE_FRAGMENT_BIT ? "fragment"
                       : stage == VK_SHADER_STAGE_GEOMETRY_BIT ? "geometry"
                       : stage != VK_SHADER_STAGE_COMPUTE_BIT  ? "tessellation"
                                                               : "compute";
    tw_error lacking;
    if (!features_allow(&d->features, &module->spirv, stage, &lacking))
        return error_set(error, "the %s shader needs %s, which %s lacks", name, lacking.text, d->info.name);
    /* The vertex and fragment shaders stand for those between them, whose interfaces are arrays. */
    if (stage > VK_SHADER_STAGE_VERTEX_BIT && stage < VK_SHADER_STAGE_FRAGMENT_BIT)
        return true;
    glsl_usage usage = glsl_measure_usage(module, stage == VK_SHADER_STAGE_VERTEX_BIT ? SpvStorageClassOutput
                                                                                      : SpvStorageClassInput);
    return check_usage(d, &usage, stage, error) || error_wrap(error, "in the %s shader, ", name);
}
