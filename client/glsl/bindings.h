/* Where a scene's shaders find what the renderer supplies. Both C and GLSL include this file. */
#ifndef TILEWAVE_BINDINGS_H
#define TILEWAVE_BINDINGS_H

/* All are in set 0. A material's textures come first, and Shadertoy's channels are the first of those. */
#define BINDING_CHANNEL_COUNT 4
#define BINDING_BACKBUFFER 4 /* a lone shader's own frame before */
#define BINDING_TEXTURE_COUNT 8
#define BINDING_INPUTS 8
#define BINDING_CAMERA 9
#define BINDING_MATERIAL 10
#define BINDING_STORAGE 11 /* only in a scene with a compute shader */

/* How many lights the camera's block has room for. */
#define BINDING_CAMERA_LIGHTS 256

#endif
