/* Finds the pass that --pass names, and deepens an 8-bit target where the picture would show the difference.
 */
#include "client/load/common/readout.h"

#include <ctype.h>

#include "base/text.h"

/* Case, spaces and underscores do not count, so "buffer_a" is "Buffer A". */
static bool is_same_name(const char *name, const char *wanted)
{
    for (;; name++, wanted++) {
        name += strspn(name, " _");
        wanted += strspn(wanted, " _");
        if (!*name || tolower((unsigned char)*name) != tolower((unsigned char)*wanted))
            return !*name && !*wanted;
    }
}

static const scene_image *find_pass(scene *s, const char *wanted, tw_error *error)
{
    const char *of_buffer = arena_printf(&s->memory, "Buffer %s", wanted);
    const scene_image *similar = NULL;
    text_buffer names = {0};
    array_foreach (image, &s->images) {
        const char *name = (*image)->pass_name;
        if (!name)
            continue;
        if (strcmp(name, wanted) == 0)
            return *image;
        if (is_same_name(name, wanted) || is_same_name(name, of_buffer))
            similar = *image;
        text_print(&s->memory, &names, "%s'%s'", names.count ? ", " : "its passes are ", name);
    }
    if (!similar)
        error_format(error, "%s: --pass %s: %s", s->path, wanted,
                     names.count ? names.data : "it has no named pass");
    return similar;
}

/* A shader that reads a target would see other values in a deeper one. */
static bool is_sampled(const scene *s, const scene_image *image)
{
    array_foreach (material, &s->materials) {
        for (size_t i = 0; i < BINDING_TEXTURE_COUNT; i++) {
            if ((*material)->textures[i].image == image)
                return true;
        }
    }
    return false;
}

bool readout_choose(scene *s, const scene_options *options, tw_error *error)
{
    const scene_picture_options *wanted = &options->picture;
    scene_readout *readout = &s->readout;
    readout->image = wanted->pass ? find_pass(s, wanted->pass, error) : s->output;
    if (!readout->image)
        return false;
    readout->depth = wanted->depth;
    readout->keeps_alpha |= wanted->alpha;
    scene_image *image = scene_edit_image(s, readout->image);
    if (image->format > SCENE_SRGBA8 || !(wanted->depth || readout->is_premultiplied) || is_sampled(s, image))
        return true;
    readout->is_linear = image->format == SCENE_SRGBA8;
    image->format = readout->is_linear ? SCENE_RGBA32F : scene_format_of_depth(wanted->depth);
    return true;
}
