#version 450
// For a scene file's mesh that has no vertex shader. Its inputs and uniforms are linked by name, as the user's are.

layout(binding = 0) uniform tilewave_matrices {
    mat4 modelViewMatrix;
    mat4 projectionMatrix;
    mat3 normalMatrix;
};

layout(location = 0) in vec3 in_position;
layout(location = 1) in vec3 in_normal;
layout(location = 3) in vec2 in_uv;
layout(location = 5) in vec4 in_color;

layout(location = 0) out vec2 uv;
layout(location = 1) out vec4 color;
layout(location = 2) out vec3 normal;
layout(location = 3) out vec3 position;

void main()
{
    vec4 in_view = modelViewMatrix * vec4(in_position, 1.0);
    uv = in_uv;
    color = in_color;
    normal = normalMatrix * in_normal;
    position = in_view.xyz;
    gl_Position = projectionMatrix * in_view;
    gl_PointSize = 1.0;
}
