/* Connects the GLSL front end to a scene, which collects the files that each shader reads and the warnings
 * that it causes. */
#include "client/load/common/shader.h"

bool scene_compile(scene *s, const scene_options *options, arena *a, glsl_request request,
                   glsl_result *result, tw_error *error)
{
    request.boundary = s->boundary;
    request.settings = &options->settings;
    request.use = &s->settings;
    bool ok = glsl_compile(a, &request, result, error);
    array_foreach (path, &result->files)
        scene_note_file(s, *path);
    array_foreach (warning, &result->warnings)
        scene_warn(s, "%s", *warning);
    const glsl_source sources[] = {request.shader, request.common};
    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        if (sources[i].text)
            array_push(&s->memory, &s->inline_sources,
                       (glsl_source){arena_strdup(&s->memory, sources[i].path),
                                     arena_strdup(&s->memory, sources[i].text)});
    }
    array_foreach (line, &result->webgl_errors)
        array_push(&s->memory, &s->webgl_errors, arena_strdup(&s->memory, *line));
    return ok;
}

bool scene_compile_full_screen(scene *s, const scene_options *options, glsl_request request,
                               scene_material *material, glsl_textures *textures, tw_error *error)
{
    glsl_result *result = arena_new(&s->memory, glsl_result);
    request.stage = GLSL_FRAGMENT;
    request.purpose = GLSL_FOR_PICTURE;
    *material = (scene_material){.program = {.fragment = &result->spirv, .keeps_constants = true}};
    if (!scene_compile(s, options, &s->memory, request, result, error) ||
        !glsl_check_full_screen(&result->spirv, request.shader.path, textures, error))
        return false;
    material->has_many_textures = textures->used >> BINDING_BASIC_TEXTURES;
    return true;
}
