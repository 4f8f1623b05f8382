/* A picture and an image are both images to the rasterizer, whose blit converts between their formats. */
#include "cli/compiler/run/images.h"

#include "base/os/file.h"
#include "cli/compiler/output.h"
#include "client/glsl/reflect.h"
#include "raster/transfer/transfer.h"

/* clang-format off */
#define FORMATS(bits, suffix, type)                                             \
    [SpvImageFormatR##bits##suffix] = VK_FORMAT_R##bits##_##type,               \
    [SpvImageFormatRg##bits##suffix] = VK_FORMAT_R##bits##G##bits##_##type,     \
    [SpvImageFormatRgba##bits##suffix] = VK_FORMAT_R##bits##G##bits##B##bits##A##bits##_##type
/* clang-format on */

static const VkFormat formats[] = {FORMATS(8, , UNORM),
                                   FORMATS(16, , UNORM),
                                   FORMATS(8, Snorm, SNORM),
                                   FORMATS(16, Snorm, SNORM),
                                   FORMATS(16, f, SFLOAT),
                                   FORMATS(32, f, SFLOAT),
                                   FORMATS(8, ui, UINT),
                                   FORMATS(16, ui, UINT),
                                   FORMATS(32, ui, UINT),
                                   [SpvImageFormatRgb10A2] = VK_FORMAT_A2B10G10R10_UNORM_PACK32,
                                   [SpvImageFormatR11fG11fB10f] = VK_FORMAT_B10G11R11_UFLOAT_PACK32};

/* The instruction with that op, at least so many words, and `id` in the given word. */
static const uint32_t *find_instruction(const glsl_spirv *spirv, SpvOp op, uint32_t length, uint32_t word,
                                        uint32_t id)
{
    glsl_foreach_instruction (in, spirv) {
        if (glsl_op_of(in) == op && glsl_length_of(in) >= length && in[word] == id)
            return in;
    }
    return NULL;
}

/* The IR has no use for an image's declared format, so we follow the SPIR-V from the binding to its type. */
static SpvImageFormat declared_format(const glsl_spirv *spirv, uint32_t binding)
{
    glsl_foreach_instruction (in, spirv) {
        if (glsl_op_of(in) != SpvOpDecorate || glsl_length_of(in) < 4 || in[2] != SpvDecorationBinding ||
            in[3] != binding)
            continue;
        const uint32_t *variable = find_instruction(spirv, SpvOpVariable, 4, 2, in[1]);
        const uint32_t *pointer =
            variable ? find_instruction(spirv, SpvOpTypePointer, 4, 1, variable[1]) : NULL;
        const uint32_t *type = pointer ? find_instruction(spirv, SpvOpTypeImage, 9, 1, pointer[3]) : NULL;
        if (type)
            return type[8];
    }
    return SpvImageFormatUnknown;
}

/* An integer image holds a picture's levels, such as 0 to 255. */
static VkFormat format_of_picture(const picture *p, bool as_integers)
{
    static const VkFormat normalized[] = {VK_FORMAT_R8G8B8A8_UNORM, VK_FORMAT_R16G16B16A16_UNORM,
                                          VK_FORMAT_R32G32B32A32_SFLOAT};
    return !as_integers ? normalized[p->depth]
           : p->depth   ? VK_FORMAT_R16G16B16A16_UINT
                        : VK_FORMAT_R8G8B8A8_UINT;
}

static bool is_integer(VkFormat format)
{
    return format && raster_format_is_integer(raster_format_get(format));
}

static bool allocate(arena *a, const picture *size, VkFormat format, raster_image *image, tw_error *error)
{
    VkImageCreateInfo info = {.imageType = VK_IMAGE_TYPE_2D,
                              .extent = {size->width, size->height, 1},
                              .mipLevels = 1,
                              .arrayLayers = 1,
                              .samples = VK_SAMPLE_COUNT_1_BIT,
                              .tiling = VK_IMAGE_TILING_LINEAR};
    if (MAX(size->width, size->height) > RASTER_MAX_IMAGE_SIZE || !raster_image_lay_out(image, format, &info))
        return error_set(error, "an image of %ux%u is too large", size->width, size->height);
    image->memory = arena_alloc(a, image->size, 1);
    return image->memory ||
           error_set(error, "out of memory for an image of %ux%u", size->width, size->height);
}

static bool convert(raster_device *device, const raster_image *to, const raster_image *from,
                    const picture *size, tw_error *error)
{
    VkImageSubresourceLayers all = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
    VkOffset3D end = {(int32_t)size->width, (int32_t)size->height, 1};
    VkImageBlit2 region = {
        .srcSubresource = all, .srcOffsets = {[1] = end}, .dstSubresource = all, .dstOffsets = {[1] = end}};
    return raster_blit(device, to, from, &region, VK_FILTER_NEAREST, error);
}

static bool fill(arena *a, raster_device *device, const raster_image *image, const picture *p,
                 tw_error *error)
{
    raster_image source;
    size_t row_size = p->width * picture_pixel_size(p);
    if (!allocate(a, p, format_of_picture(p, is_integer(image->format)), &source, error))
        return false;
    for (uint32_t y = 0; y < p->height; y++)
        memcpy(raster_image_row(&source, 0, y, 0), p->pixels + y * row_size, row_size);
    return convert(device, image, &source, p, error);
}

bool run_create_image(arena *a, raster_device *device, const run_job *job, const ir_module *module,
                      uint32_t binding, run_image *image, tw_error *error)
{
    ir_spirv_source source = {0};
    if (!file_has_extension(job->shader.path, ".tir") &&
        !compiler_read_spirv(a, &job->shader, &source, NULL, error))
        return false;
    SpvImageFormat declared =
        source.words
            ? declared_format(&(glsl_spirv){.words = source.words, .word_count = source.word_count}, binding)
            : 0;
    VkFormat format = declared < COUNT_OF(formats) ? formats[declared] : 0;
    if (declared && !format)
        return error_set(error, "no picture suits the format of the image at binding %u", binding);

    const char *path = run_find_file(&job->files->images, binding);
    const uint32_t *counts = job->dispatch.counts, *group = module->info.workgroup_size;
    picture p = {.width = MIN((uint64_t)counts[0] * group[0], UINT32_MAX),
                 .height = MIN((uint64_t)counts[1] * group[1], UINT32_MAX),
                 .depth = PICTURE_FLOATS};
    if (path && !picture_read(a, path, is_integer(format) ? PICTURE_16_BITS : PICTURE_FILE_DEPTH, &p, error))
        return false;
    raster_image texels;
    if (!allocate(a, &p, format ?: format_of_picture(&p, false), &texels, error))
        return false;
    image->view = raster_image_view(&texels, texels.format,
                                    (VkImageSubresourceRange){VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1},
                                    (VkComponentMapping){0});
    image->depth = raster_format_get(texels.format)->channels[0].bits > 8 ? PICTURE_16_BITS : PICTURE_8_BITS;
    return !path || fill(a, device, &texels, &p, error);
}

raster_descriptor run_describe_image(const run_image *image)
{
    static const raster_sampler nearest = {0},
                                linear = {.mag_filter = VK_FILTER_LINEAR, .min_filter = VK_FILTER_LINEAR};
    raster_descriptor descriptor = {0};
    raster_descriptor_set_view(&descriptor, &image->view);
    raster_descriptor_set_sampler(&descriptor, is_integer(image->view.image.format) ? &nearest : &linear);
    return descriptor;
}

bool run_write_image(arena *a, raster_device *device, const run_image *image, const char *path,
                     tw_error *error)
{
    const raster_image *texels = &image->view.image;
    bool has_integers = is_integer(texels->format);
    picture p = {.width = texels->levels[0].width,
                 .height = texels->levels[0].height,
                 .depth = picture_codec_for_name(path) == PICTURE_EXR && !has_integers ? PICTURE_FLOATS
                                                                                       : image->depth};
    raster_image converted;
    if (!picture_check_name(path, error) || !picture_allocate(a, &p, error) ||
        !allocate(a, &p, format_of_picture(&p, has_integers), &converted, error) ||
        !convert(device, &converted, texels, &p, error))
        return false;
    size_t size = p.width * picture_pixel_size(&p);
    for (uint32_t y = 0; y < p.height; y++)
        memcpy(p.pixels + y * size, raster_image_row(&converted, 0, y, 0), size);
    if (!raster_format_get(texels->format)->channels[3].bits)
        picture_make_opaque(&p);
    if (strcmp(path, "-") != 0)
        return picture_write(path, &p, error);
    const uint8_t *png = picture_encode_png(a, &p, &size, error);
    return png && compiler_write_output(path, png, size, error);
}
