/* Hashing a SPIR-V source, for cache keys. */
#pragma once

#include "base/digest.h"
#include "ir/spirv/spirv.h"

/* Adds all of a source that ir_read_spirv looks at, except for its profile. */
void ir_digest_spirv(digest *d, const ir_spirv_source *source);
