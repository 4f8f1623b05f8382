/* Creates the images and samplers of texture.h. Sampling is tested by drawing a full-screen shader whose
 * output is the sampled value. */
#include "tests/driver/texture.h"

const vec4 *texture_sample(gpu *g, descriptor texture, const char *type, const char *expression)
{
    draw_bind(g, &texture, 1);
    gpu_image *target = draw_begin(g);
    draw_everywhere(g, arena_printf(&g->memory,
                                    "#extension GL_ARB_sparse_texture_clamp : enable\n" FRAGMENT_OUTPUT
                                    "layout(binding = 0) uniform %s t;"
                                    "void main() { ivec2 p = ivec2(gl_FragCoord); result = %s; }",
                                    type, expression));
    return draw_end(g, target);
}

gpu_image *texture_new_ramp(gpu *g, VkImageCreateInfo info)
{
    info.format = VK_FORMAT_R32G32B32A32_SFLOAT;
    info.usage = VK_IMAGE_USAGE_SAMPLED_BIT;
    gpu_image *image = gpu_new_image(g, info);
    for (uint32_t level = 0; level < image->info.mipLevels; level++) {
        VkExtent3D size = gpu_level_extent(image, level);
        uint32_t count = size.width * size.height * size.depth * image->info.arrayLayers;
        vec4 *texels = arena_array(&g->memory, vec4, count);
        for (uint32_t i = 0; i < count; i++) {
            uint32_t row = i / size.width, slice = row / size.height;
            texels[i] = (vec4){i % size.width, row % size.height, slice, level};
        }
        gpu_write_image(g, image, level, texels, count * sizeof *texels);
    }
    return image;
}

gpu_image *texture_new_pyramid(gpu *g)
{
    return texture_new_ramp(
        g, (VkImageCreateInfo){.imageType = VK_IMAGE_TYPE_2D, .extent = {64, 32, 1}, .mipLevels = 7});
}

VkSamplerCreateInfo texture_clamping(VkFilter filter, VkSamplerMipmapMode mipmap_mode)
{
    const VkSamplerAddressMode clamp = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE;
    return (VkSamplerCreateInfo){.magFilter = filter,
                                 .minFilter = filter,
                                 .mipmapMode = mipmap_mode,
                                 .addressModeU = clamp,
                                 .addressModeV = clamp,
                                 .addressModeW = clamp,
                                 .maxLod = VK_LOD_CLAMP_NONE};
}

int texture_wrap(VkSamplerAddressMode mode, int i, int size)
{
    int mirrored = i < 0 ? -1 - i : i, period = mirrored % (2 * size);
    const int wrapped[] = {
        [VK_SAMPLER_ADDRESS_MODE_REPEAT] = (i % size + size) % size,
        [VK_SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT] = period < size ? period : 2 * size - 1 - period,
        [VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE] = CLAMP(i, 0, size - 1),
        [VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER] = i >= 0 && i < size ? i : -1,
        [VK_SAMPLER_ADDRESS_MODE_MIRROR_CLAMP_TO_EDGE] = MIN(mirrored, size - 1),
    };
    return wrapped[mode];
}

gpu_image *texture_new_flat(gpu *g, VkFormat format, VkExtent3D extent, const void *data, size_t size)
{
    gpu_image *image = gpu_new_image(g, (VkImageCreateInfo){.imageType = VK_IMAGE_TYPE_2D,
                                                            .format = format,
                                                            .extent = extent,
                                                            .usage = VK_IMAGE_USAGE_SAMPLED_BIT});
    gpu_write_image(g, image, 0, data, size);
    return image;
}
