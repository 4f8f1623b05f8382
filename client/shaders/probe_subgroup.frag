#version 450
// Answers with the size of a subgroup. It is apart from probe.frag because it needs Vulkan 1.1.
#extension GL_KHR_shader_subgroup_basic : require

#include "client/shaders/probe_answer.glsl"

void main()
{
    give(floatBitsToUint(float(gl_SubgroupSize)));
}
