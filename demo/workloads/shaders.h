/* The shaders of this folder, compiled when the project is built. */
#pragma once

#include "client/glsl/glsl.h"

extern const glsl_spirv workload_object_vert, workload_sheet_vert, workload_multiply_comp;
extern const glsl_spirv workload_blur_frag, workload_fill_frag, workload_glow_frag, workload_lights_frag,
    workload_lit_frag, workload_march_frag, workload_product_frag, workload_shadowed_frag,
    workload_textures_frag;
extern const glsl_spirv workload_ground_vert, workload_ground_tesc, workload_ground_tese,
    workload_blades_geom, workload_capture_vert, workload_captured_vert;
extern const glsl_spirv workload_paving_frag, workload_forward_frag, workload_gbuffer_frag,
    workload_deferred_frag, workload_leaves_frag, workload_widget_vert, workload_widget_frag;
extern const glsl_spirv workload_plot_vert;
