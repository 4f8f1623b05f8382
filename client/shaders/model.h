/* The specialization constants of the models' shaders, and their values. Both C and GLSL include this file.
 */
#ifndef TILEWAVE_MODEL_H
#define TILEWAVE_MODEL_H

/* Each of the first five maps has a texture of its own number, and a constant of that id holds its MAP_
 * flags. */
#define MODEL_BASE_COLOR_MAP 0
#define MODEL_METAL_ROUGH_MAP 1 /* or the specular-glossiness map */
#define MODEL_NORMAL_MAP 2
#define MODEL_OCCLUSION_MAP 3
#define MODEL_EMISSIVE_MAP 4
#define MODEL_CORE_MAP_COUNT 5

/* The extensions' maps are too many for that. A material's take the textures from BINDING_BASIC_TEXTURES on,
 * in turn. Their flags share constants, four maps to each, from MODEL_LAYER_MAPS on. */
#define MODEL_SPECULAR_MAP 5
#define MODEL_SPECULAR_COLOR_MAP 6
#define MODEL_TRANSMISSION_MAP 7
#define MODEL_THICKNESS_MAP 8
#define MODEL_COAT_MAP 9
#define MODEL_COAT_ROUGHNESS_MAP 10
#define MODEL_COAT_NORMAL_MAP 11
#define MODEL_SHEEN_COLOR_MAP 12
#define MODEL_SHEEN_ROUGHNESS_MAP 13
#define MODEL_IRIDESCENCE_MAP 14
#define MODEL_FILM_THICKNESS_MAP 15
#define MODEL_ANISOTROPY_MAP 16
#define MODEL_TRANSLUCENCY_MAP 17
#define MODEL_TRANSLUCENCY_COLOR_MAP 18
#define MODEL_MAP_COUNT 19

#define MAP_PRESENT 1u
#define MAP_SECOND_UV 2u
#define MAP_TRANSFORMED 4u
#define MAP_SLOT_SHIFT 3 /* of which of those textures an extension's map has */
#define MAP_BITS 8

/* The textures that the stage supplies. */
#define MODEL_ENVIRONMENT_TEXTURE 5
#define MODEL_BEHIND_TEXTURE 6 /* the frame without its transmissive surfaces */
#define MODEL_SHADOW_TEXTURE 7

/* The id of the constant that holds the flags below. */
#define MODEL_FLAGS 5

#define MODEL_HAS_NORMALS 1u
#define MODEL_HAS_TANGENTS 2u
#define MODEL_HAS_COLORS 4u
#define MODEL_UNLIT 8u
#define MODEL_MASKED 16u
#define MODEL_DOUBLE_SIDED 32u
#define MODEL_BLENDED 64u

/* Only layered.frag knows these. */
#define MODEL_SPECULAR_GLOSSINESS 0x80u
#define MODEL_SPECULAR 0x100u /* or an index of refraction */
#define MODEL_TRANSMISSION 0x200u
#define MODEL_VOLUME 0x400u
#define MODEL_DISPERSION 0x800u
#define MODEL_COAT 0x1000u
#define MODEL_SHEEN 0x2000u
#define MODEL_IRIDESCENCE 0x4000u
#define MODEL_ANISOTROPY 0x8000u
#define MODEL_TRANSLUCENCY 0x10000u /* diffuse transmission */

/* These describe the stage, to layered.frag and stage.frag. */
#define MODEL_ENVIRONMENT 0x20000u
#define MODEL_SHADOWS 0x40000u
#define MODEL_EXPOSED 0x80000u
#define MODEL_UNBOUNDED 0x100000u /* no tone mapping */
#define MODEL_PLAIN_BACKGROUND 0x200000u
#define MODEL_NO_BACKGROUND 0x400000u
#define MODEL_CASTER 0x800000u /* the draw goes into the shadow map */

/* The id of the constant that says how many of the camera block's lights shine. With none, the studio's do.
 */
#define MODEL_LIGHT_COUNT 6
#define MODEL_LAYER_MAPS 7

/* The direction to the studio's brightest lamp, in view space. */
#define MODEL_KEY_LAMP -0.55, 0.6, 0.58

#endif
