/* Reads a lone fragment shader (.frag, .glsl) as a scene. */
#pragma once

#include "client/load/common/reader.h"

scene_reader scene_read_shader;
