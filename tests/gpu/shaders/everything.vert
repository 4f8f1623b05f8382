// Each kind of input and output that a vertex shader has.
#version 450
layout(location = 0) in vec3 position;
layout(location = 2) in ivec2 numbers;
layout(location = 0) out vec4 smooth_out;
layout(location = 3) flat out ivec2 flat_out;
layout(binding = 0) uniform Camera { mat4 transform; };
layout(binding = 1) uniform sampler2D heights;

void main()
{
    gl_Position = transform * vec4(position, 1.0);
    gl_PointSize = 2.0;
    smooth_out = texture(heights, position.xy);
    flat_out = numbers + ivec2(gl_VertexIndex, gl_InstanceIndex);
}
