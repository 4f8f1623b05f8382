/* Lowers the ops that the sanitizer leaves in a shader. */
#pragma once

#include "raster/kernel/stage/builder.h"

/* Sets the bits of the failed checks in the invocation's record. */
void raster_build_check_report(raster_builder *builder, const ir_instr *report);
/* Calls the host's function with the probe's number, and with the invocation, the base and the words as
 * arguments. A probe of a binding has that binding's index in the upper half of its number. */
ir_instr *raster_build_probe(raster_builder *builder, const ir_instr *probe);
