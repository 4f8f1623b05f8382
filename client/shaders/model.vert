#version 450
// Shading happens in view space, which keeps its precision when a model lies far from the origin.
#include "client/shaders/camera.glsl"
#include "client/shaders/draw.glsl"
#include "client/shaders/flags.glsl"

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 tangent;
layout(location = 3) in vec2 uv0;
layout(location = 4) in vec2 uv1;
layout(location = 5) in vec4 color;

layout(location = 0) out vec3 out_position;
layout(location = 1) out vec3 out_normal;
layout(location = 2) out vec4 out_tangent;
layout(location = 3) out vec2 out_uv0;
layout(location = 4) out vec2 out_uv1;
layout(location = 5) out vec4 out_color;

void main()
{
    mat3 to_view = mat3(draw.model_view);
    vec4 in_view = draw.model_view * vec4(position, 1.0);
    // A mirroring transform swaps the hand of the tangent frame.
    float hand = dot(cross(to_view[0], to_view[1]), to_view[2]) < 0.0 ? -tangent.w : tangent.w;

    out_position = in_view.xyz;
    out_normal = draw.normal_to_view * normal;
    out_tangent = vec4(to_view * tangent.xyz, hand);
    out_uv0 = uv0;
    out_uv1 = uv1;
    out_color = color;
    if (has(MODEL_CASTER))
        gl_Position = camera.to_shadow * in_view;
    else
        gl_Position = camera.projection * in_view;
    gl_PointSize = 1.0;
}
