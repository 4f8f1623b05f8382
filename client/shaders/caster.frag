#version 450
// Cuts a material's holes out of its shadow.
#include "client/shaders/material.glsl"

void main()
{
    cut_out(read_base_color().a);
}
