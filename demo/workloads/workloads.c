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
} workloads[] = {
    {WORKLOAD_PREFIX "fill", NULL, workload_build_fill},
    {WORKLOAD_PREFIX "textures", workload_build_textures, NULL},
    {WORKLOAD_PREFIX "triangles", NULL, workload_build_triangles},
    {WORKLOAD_PREFIX "overdraw", NULL, workload_build_overdraw},
    {WORKLOAD_PREFIX "march", workload_build_march, NULL},
    {WORKLOAD_PREFIX "lights", workload_build_lights, NULL},
    {WORKLOAD_PREFIX "draws", NULL, workload_build_draws},
    {WORKLOAD_PREFIX "shadows", workload_build_shadows, NULL},
    {WORKLOAD_PREFIX "matmul", workload_build_matmul, NULL},
    {WORKLOAD_PREFIX "blur", workload_build_blur, NULL},
    {WORKLOAD_PREFIX "tessellation", workload_build_tessellation, NULL},
    {WORKLOAD_PREFIX "geometry", workload_build_geometry, NULL},
    {WORKLOAD_PREFIX "feedback", workload_build_feedback, NULL},
    {WORKLOAD_PREFIX "ground", workload_build_ground, NULL},
    {WORKLOAD_PREFIX "meshes", workload_build_meshes, NULL},
    {WORKLOAD_PREFIX "debris", workload_build_debris, NULL},
    {WORKLOAD_PREFIX "deferred", workload_build_deferred, NULL},
    {WORKLOAD_PREFIX "foliage", workload_build_foliage, NULL},
    {WORKLOAD_PREFIX "interface", workload_build_interface, NULL},
    {WORKLOAD_PREFIX "points", workload_build_points, NULL},
    {WORKLOAD_PREFIX "lines", workload_build_lines, NULL},
};

const char *workload_path(size_t index)
{
    return index < COUNT_OF(workloads) ? workloads[index].path : NULL;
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
