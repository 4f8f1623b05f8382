// Each kind of input, image access and output that a fragment shader has.
#version 450
layout(location = 0) in vec4 smooth_in;
layout(location = 1) noperspective in vec2 linear_in;
layout(location = 3) flat in ivec2 flat_in;
layout(location = 0) out vec4 color;
layout(location = 2) out uvec2 numbers;
layout(binding = 0) uniform sampler1D line;
layout(binding = 1) uniform sampler2D planes[2];
layout(binding = 2) uniform sampler3D volume;
layout(binding = 3) uniform samplerCube cube;
layout(binding = 4) uniform sampler2DArray layers;
layout(binding = 5) uniform samplerCubeArray cubes;
layout(set = 1, binding = 0) uniform usampler2D integers;
layout(set = 1, binding = 1) buffer Counter { uint count; };
layout(push_constant) uniform Push { float bias; int plane; };

void main()
{
    vec4 sum = texture(line, linear_in.x) + texture(planes[plane], linear_in, bias);
    if (sum.a < 0.5)
        discard;
    sum += textureLodOffset(planes[0], gl_PointCoord, 2.0, ivec2(-1, 2));
    sum += textureGrad(volume, smooth_in.xyz, dFdxFine(smooth_in.xyz), dFdyCoarse(smooth_in.xyz));
    sum += texture(cube, smooth_in.xyz) + texture(cubes, smooth_in) + texture(layers, gl_FragCoord.xyw);
    color = gl_FrontFacing && !gl_HelperInvocation ? sum : vec4(textureSize(cubes, 1), textureQueryLevels(line));
    numbers = texelFetch(integers, flat_in, 0).xy + atomicAdd(count, 1u);
    gl_FragDepth = sum.r;
}
