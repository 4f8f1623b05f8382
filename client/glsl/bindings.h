/* Where a scene's shaders find what the renderer supplies. Both C and GLSL include this file. */
#ifndef TILEWAVE_BINDINGS_H
#define TILEWAVE_BINDINGS_H

/* All are in set 0. A material's textures come first, and Shadertoy's channels are the first of those. */
#define BINDING_CHANNEL_COUNT 4
#define BINDING_BACKBUFFER 4 /* a lone shader's own frame before */
#define BINDING_BASIC_TEXTURES 8
#define BINDING_INPUTS 8
#define BINDING_CAMERA 9
#define BINDING_MATERIAL 10
#define BINDING_STORAGE 11 /* only in a scene with a compute shader */

/* Further textures follow those bindings, but only in a scene that uses one. Every device has room for 16. */
#define BINDING_TEXTURE_COUNT 16
#define BINDING_OF_TEXTURE(n) ((n) < BINDING_BASIC_TEXTURES ? (n) : (n) + 4)

/* The textures that glslViewer calls u_bufferN and u_doubleBufferN. */
#define BINDING_FIRST_BUFFER 5
#define BINDING_FIRST_DOUBLE_BUFFER 12

/* How many lights the camera's block has room for. */
#define BINDING_CAMERA_LIGHTS 256

#endif
