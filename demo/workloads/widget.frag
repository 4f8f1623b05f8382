#version 450
layout(constant_id = 1) const bool IS_TEXTURED = false;

layout(binding = 0) uniform sampler2D atlas;

layout(location = 0) in vec2 uv;
layout(location = 1) in vec4 tint;
layout(location = 0) out vec4 color;

void main()
{
    color = IS_TEXTURED ? tint * texture(atlas, uv) : tint;
}
