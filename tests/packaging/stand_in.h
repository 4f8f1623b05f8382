/* Shell scripts that stand in for system programs, so that a test of a script changes nothing. */
#pragma once

#include "tests/cli/run.h"

/* Writes the program bin/<name> in the scratch folder. */
void write_stand_in(const char *name, const char *script);
/* A setting of PATH under which the stand-ins come before the system's programs. */
const char *stand_in_path(void);
