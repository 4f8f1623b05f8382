/* Points the variables of the Vulkan loader and of Mesa at our manifest. */
#include "client/setup/program.h"

#include <stdlib.h>

#include "client/setup/install.h"

/* Zink is Mesa's OpenGL on Vulkan. It takes a device of the CPU type only when software is asked for, and
 * then needs no DRI3 from the X server. */
static void send_opengl_to_zink(void)
{
    setenv("__GLX_VENDOR_LIBRARY_NAME", "mesa", true);
    setenv("MESA_LOADER_DRIVER_OVERRIDE", "zink", true);
    setenv("GALLIUM_DRIVER", "zink", true);
    setenv("LIBGL_ALWAYS_SOFTWARE", "1", true);
    setenv("LIBGL_KOPPER_DRI2", "1", true);
}

bool program_configure(const device_options *options, bool sends_opengl, tw_error *error)
{
    install_path manifest;
    if (!device_configure(options, error) || !install_find_manifest(&manifest, error))
        return false;
    setenv("VK_ICD_FILENAMES", manifest.text, true);
    setenv("VK_DRIVER_FILES", manifest.text, true);
    setenv("TILEWAVE_ALLOW_WGPU", "1", false);
    if (sends_opengl)
        send_opengl_to_zink();
    return true;
}
