/* The only place that reads the TILEWAVE_* variables. A setuid program ignores them, since several name
 * files that the driver writes or loads code from. */
#include "base/config.h"

#include <stdlib.h>

static const char *variable(const char *name)
{
    return secure_getenv(name) ?: "";
}

/* For a switch, "0" is the same as not being set. */
static const char *switch_variable(const char *name)
{
    const char *text = variable(name);
    return strcmp(text, "0") == 0 ? "" : text;
}

tw_config config_read(void)
{
    return (tw_config){
        .profile = variable("TILEWAVE_PROFILE"),
        .threads = variable("TILEWAVE_THREADS"),
        .cpu = variable("TILEWAVE_CPU"),
        .target = variable("TILEWAVE_TARGET"),
        .timeout = variable("TILEWAVE_TIMEOUT"),
        .cache = variable("TILEWAVE_CACHE"),
        .cache_size = variable("TILEWAVE_CACHE_SIZE"),
        .check = switch_variable("TILEWAVE_CHECK"),
        .debug = variable("TILEWAVE_DEBUG"),
        .use_mark = variable("TILEWAVE_USE_MARK"),
        .observe = variable("TILEWAVE_OBSERVE"),
        .check_maps = *switch_variable("TILEWAVE_CHECK_MAPS"),
        .allows_wgpu = strcmp(variable("TILEWAVE_ALLOW_WGPU"), "1") == 0,
    };
}
