/* The entry point of the library that holds the driver's back end. */
#include "jit/module/module.h"

const jit_backend *tilewave_open_backend(tw_error *error)
{
    return jit_open_backend(error);
}
