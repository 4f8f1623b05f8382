/* The shaders of this folder, compiled when the project is built. */
#pragma once

#include "client/glsl/glsl.h"

extern const glsl_spirv shader_full_screen_vert, shader_backdrop_frag, shader_mesh_vert, shader_model_vert,
    shader_model_frag, shader_layered_frag, shader_caster_frag, shader_stage_frag;
extern const glsl_spirv shader_probe_vert, shader_probe_frag, shader_probe_subgroup_frag,
    shader_probe_shared_comp, shader_probe_shared_frag;
