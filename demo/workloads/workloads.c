/* The list of the benchmark's workloads, and the reader that builds one from its name. */
#include "demo/workloads/workloads.h"

#include <stdlib.h>

#include "demo/workloads/builders.h"

enum {
    MAX_FACTOR = 16
};

static const struct workload {
    const char *path;
    void (*build)(scene *s);
    void (*build_scaled)(scene *s, uint32_t factor); /* in place of `build` */
    bool needs_optional_feature;
} workloads[] = {
    {WORKLOAD_PREFIX "fill", .build_scaled = workload_build_fill},
    {WORKLOAD_PREFIX "textures", .build = workload_build_textures},
    {WORKLOAD_PREFIX "triangles", .build_scaled = workload_build_triangles},
    {WORKLOAD_PREFIX "overdraw", .build_scaled = workload_build_overdraw},
    {WORKLOAD_PREFIX "march", .build = workload_build_march},
    {WORKLOAD_PREFIX "lights", .build = workload_build_lights},
    {WORKLOAD_PREFIX "draws", .build_scaled = workload_build_draws},
    {WORKLOAD_PREFIX "shadows", .build = workload_build_shadows},
    {WORKLOAD_PREFIX "matmul", .build = workload_build_matmul},
    {WORKLOAD_PREFIX "blur", .build = workload_build_blur},
    {WORKLOAD_PREFIX "tessellation", .build = workload_build_tessellation, .needs_optional_feature = true},
    {WORKLOAD_PREFIX "geometry", .build = workload_build_geometry, .needs_optional_feature = true},
    {WORKLOAD_PREFIX "feedback", .build = workload_build_feedback, .needs_optional_feature = true},
    {WORKLOAD_PREFIX "ground", .build = workload_build_ground},
    {WORKLOAD_PREFIX "meshes", .build = workload_build_meshes},
    {WORKLOAD_PREFIX "debris", .build = workload_build_debris},
    {WORKLOAD_PREFIX "deferred", .build = workload_build_deferred},
    {WORKLOAD_PREFIX "foliage", .build = workload_build_foliage},
    {WORKLOAD_PREFIX "interface", .build = workload_build_interface},
    {WORKLOAD_PREFIX "points", .build = workload_build_points},
    {WORKLOAD_PREFIX "lines", .build = workload_build_lines},
};

const char *workload_path(size_t index)
{
    return index < COUNT_OF(workloads) ? workloads[index].path : NULL;
}

bool workload_needs_optional_feature(size_t index)
{
    return index < COUNT_OF(workloads) && workloads[index].needs_optional_feature;
}

static bool build(scene *s, const struct workload *workload, const char *suffix, tw_error *error)
{
    char *end = NULL;
    long factor = *suffix ? strtol(suffix + 1, &end, 10) : 1;
    if (*suffix && !workload->build_scaled)
        return error_set(error, "%s: this workload takes no factor", s->path);
    if ((end && *end) || factor < 1 || factor > MAX_FACTOR)
        return error_set(error, "%s: the factor must be from 1 to %d", s->path, MAX_FACTOR);
    s->output = scene_add_image(s, (scene_image){.name = s->path, .format = SCENE_RGBA8});
    if (workload->build_scaled)
        workload->build_scaled(s, (uint32_t)factor);
    else
        workload->build(s);
    return true;
}

static bool read_workload(scene *s, const scene_options *options, tw_error *error)
{
    (void)options;
    const char *names = "";
    for (const struct workload *w = workloads; w < workloads + COUNT_OF(workloads); w++) {
        size_t length = strlen(w->path);
        if (strncmp(s->path, w->path, length) == 0 && (!s->path[length] || s->path[length] == ':'))
            return build(s, w, s->path + length, error);
        names =
            arena_printf(&s->memory, "%s%s%s", names, *names ? ", " : "", w->path + strlen(WORKLOAD_PREFIX));
    }
    return error_set(error, "%s: there is no such workload; they are %s", s->path, names);
}

const scene_generator workload_generator = {WORKLOAD_PREFIX, read_workload};
