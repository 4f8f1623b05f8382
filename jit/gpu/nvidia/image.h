/* Images on NVIDIA, through CUDA's texture and surface objects. */
#pragma once

#include "jit/gpu/common/backend.h"

/* The back end's `objection`, for an image op. */
const char *nvidia_image_objection(const ir_module *module, const ir_instr *instr);

void nvidia_set_up_images(jit_target *target);
