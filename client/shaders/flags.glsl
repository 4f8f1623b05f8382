#include "client/shaders/model.h"

layout(constant_id = MODEL_FLAGS) const uint flags = 0u;

bool has(uint flag)
{
    return (flags & flag) != 0u;
}
