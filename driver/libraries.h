/* The libraries beside the driver's own, which it loads only when it needs them. */
#pragma once

#include "jit/gpu/execute/executor.h"

/* For TILEWAVE_TARGET. NULL on failure. */
const gpu_executor *driver_open_executor(tw_error *error);
