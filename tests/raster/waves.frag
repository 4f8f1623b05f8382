#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
layout(location = 0) in vec4 shade;
layout(location = 0) out vec4 color;

void main()
{
    color = vec4(subgroupAdd(gl_FragCoord.xy) / 1024, gl_SubgroupInvocationID, shade.a);
}
