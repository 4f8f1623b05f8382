/* Each function fills in a scene that has only its output. A factor multiplies the work. */
#pragma once

#include "client/scene/scene.h"

/* stress.c */
void workload_build_fill(scene *s, uint32_t factor);
void workload_build_textures(scene *s);
void workload_build_triangles(scene *s, uint32_t factor);
void workload_build_overdraw(scene *s, uint32_t factor);
void workload_build_march(scene *s);
void workload_build_lights(scene *s);
void workload_build_draws(scene *s, uint32_t factor);
void workload_build_shadows(scene *s);
void workload_build_matmul(scene *s);
void workload_build_blur(scene *s);
void workload_build_tessellation(scene *s);
void workload_build_geometry(scene *s);
void workload_build_feedback(scene *s);

/* frames.c */
void workload_build_ground(scene *s);
void workload_build_meshes(scene *s);
void workload_build_debris(scene *s);
void workload_build_deferred(scene *s);
void workload_build_foliage(scene *s);
void workload_build_interface(scene *s);

/* plots.c */
void workload_build_points(scene *s);
void workload_build_lines(scene *s);
