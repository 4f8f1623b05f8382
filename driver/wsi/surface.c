/* Creates xcb, Xlib, Wayland and headless surfaces, and answers the queries about what can be presented to
 * them. An Xlib window is handled through its underlying xcb connection. */
#include "driver/wsi/surface.h"

#include "raster/resource/image.h"

static const VkSurfaceFormatKHR formats[] = {
    {VK_FORMAT_B8G8R8A8_SRGB, VK_COLOR_SPACE_SRGB_NONLINEAR_KHR},
    {VK_FORMAT_B8G8R8A8_UNORM, VK_COLOR_SPACE_SRGB_NONLINEAR_KHR},
};

/* The two FIFO modes keep to the pace of a real display. The others show an image at once. */
static const VkPresentModeKHR present_modes[] = {
    VK_PRESENT_MODE_FIFO_KHR,
    VK_PRESENT_MODE_FIFO_RELAXED_KHR,
    VK_PRESENT_MODE_MAILBOX_KHR,
    VK_PRESENT_MODE_IMMEDIATE_KHR,
};

/* A null surface comes from VK_GOOGLE_surfaceless_query, which another driver may have brought to the
 * instance. */
static bool is_own(VkSurfaceKHR surface)
{
    return surface && (surface->base.platform == VK_ICD_WSI_PLATFORM_XCB ||
                       surface->base.platform == VK_ICD_WSI_PLATFORM_WAYLAND ||
                       surface->base.platform == VK_ICD_WSI_PLATFORM_HEADLESS);
}

static VkResult create_surface(VkInstance instance, driver_x11_window window,
                               const VkAllocationCallbacks *callbacks, VkSurfaceKHR *out)
{
    tw_error error;
    if (window.connection && !driver_x11_load(&error))
        return driver_fail(instance, VK_ERROR_INITIALIZATION_FAILED, "%s", error.text);
    *out = driver_instance_new(instance, callbacks, sizeof **out);
    if (!*out)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    **out = (struct VkSurfaceKHR_T){
        {window.connection ? VK_ICD_WSI_PLATFORM_XCB : VK_ICD_WSI_PLATFORM_HEADLESS}, .window = window};
    return VK_SUCCESS;
}

VkResult driver_CreateXcbSurfaceKHR(VkInstance instance, const VkXcbSurfaceCreateInfoKHR *info,
                                    const VkAllocationCallbacks *callbacks, VkSurfaceKHR *out)
{
    return create_surface(instance, (driver_x11_window){info->connection, info->window}, callbacks, out);
}

VkResult driver_CreateXlibSurfaceKHR(VkInstance instance, const VkXlibSurfaceCreateInfoKHR *info,
                                     const VkAllocationCallbacks *callbacks, VkSurfaceKHR *out)
{
    tw_error error;
    driver_x11_window window = {driver_x11_connection_of(info->dpy, &error), info->window};
    return window.connection ? create_surface(instance, window, callbacks, out)
                             : driver_fail(instance, VK_ERROR_INITIALIZATION_FAILED, "%s", error.text);
}

VkResult driver_CreateHeadlessSurfaceEXT(VkInstance instance, const VkHeadlessSurfaceCreateInfoEXT *info,
                                         const VkAllocationCallbacks *callbacks, VkSurfaceKHR *out)
{
    return create_surface(instance, (driver_x11_window){0}, callbacks, out);
}

VkResult driver_CreateWaylandSurfaceKHR(VkInstance instance, const VkWaylandSurfaceCreateInfoKHR *info,
                                        const VkAllocationCallbacks *callbacks, VkSurfaceKHR *out)
{
    tw_error error;
    if (!driver_wayland_load(&error))
        return driver_fail(instance, VK_ERROR_INITIALIZATION_FAILED, "%s", error.text);
    VkResult result = create_surface(instance, (driver_x11_window){0}, callbacks, out);
    if (result == VK_SUCCESS)
        **out =
            (struct VkSurfaceKHR_T){{VK_ICD_WSI_PLATFORM_WAYLAND}, .wayland = {info->display, info->surface}};
    return result;
}

VkBool32 driver_GetPhysicalDeviceWaylandPresentationSupportKHR(VkPhysicalDevice physical, uint32_t family,
                                                               struct wl_display *display)
{
    tw_error error;
    return driver_wayland_load(&error);
}

void driver_DestroySurfaceKHR(VkInstance instance, VkSurfaceKHR surface,
                              const VkAllocationCallbacks *callbacks)
{
    driver_instance_delete(instance, callbacks, surface);
}

VkBool32 driver_GetPhysicalDeviceXcbPresentationSupportKHR(VkPhysicalDevice physical, uint32_t family,
                                                           xcb_connection_t *connection,
                                                           xcb_visualid_t visual)
{
    tw_error error;
    return connection && driver_x11_load(&error) && driver_x11_can_show_visual(connection, visual);
}

VkBool32 driver_GetPhysicalDeviceXlibPresentationSupportKHR(VkPhysicalDevice physical, uint32_t family,
                                                            Display *display, VisualID visual)
{
    tw_error error;
    return driver_GetPhysicalDeviceXcbPresentationSupportKHR(
        physical, family, driver_x11_connection_of(display, &error), visual);
}

VkResult driver_GetPhysicalDeviceSurfaceSupportKHR(VkPhysicalDevice physical, uint32_t family,
                                                   VkSurfaceKHR surface, VkBool32 *out)
{
    *out = is_own(surface) && (!surface->window.connection || driver_x11_can_show_window(surface->window));
    return VK_SUCCESS;
}

VkResult driver_get_surface_geometry(VkInstance instance, VkSurfaceKHR surface, driver_x11_geometry *geometry)
{
    if (!is_own(surface))
        return driver_fail(instance, VK_ERROR_SURFACE_LOST_KHR,
                           "only xcb, Xlib, Wayland and headless surfaces are supported");
    return !surface->window.connection || driver_x11_get_geometry(surface->window, geometry)
               ? VK_SUCCESS
               : driver_fail(instance, VK_ERROR_SURFACE_LOST_KHR, DRIVER_WINDOW_IS_GONE);
}

VkResult driver_GetPhysicalDeviceSurfaceCapabilitiesKHR(VkPhysicalDevice physical, VkSurfaceKHR surface,
                                                        VkSurfaceCapabilitiesKHR *out)
{
    driver_x11_geometry geometry = {.size = {UINT32_MAX, UINT32_MAX}};
    VkResult result = driver_get_surface_geometry(physical->instance, surface, &geometry);
    bool has_window = result == VK_SUCCESS && surface->window.connection;
    *out = (VkSurfaceCapabilitiesKHR){
        .minImageCount = 2,
        .currentExtent = geometry.size,
        .minImageExtent = has_window ? geometry.size : (VkExtent2D){1, 1},
        .maxImageExtent =
            has_window ? geometry.size : (VkExtent2D){RASTER_MAX_IMAGE_SIZE, RASTER_MAX_IMAGE_SIZE},
        .maxImageArrayLayers = 1,
        .supportedTransforms = VK_SURFACE_TRANSFORM_IDENTITY_BIT_KHR,
        .currentTransform = VK_SURFACE_TRANSFORM_IDENTITY_BIT_KHR,
        .supportedCompositeAlpha =
            VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR |
            (result == VK_SUCCESS && surface->wayland.display ? VK_COMPOSITE_ALPHA_PRE_MULTIPLIED_BIT_KHR
                                                              : VK_COMPOSITE_ALPHA_INHERIT_BIT_KHR),
        .supportedUsageFlags = VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT |
                               VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_STORAGE_BIT |
                               VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT,
    };
    return result;
}

VkResult driver_GetPhysicalDeviceSurfaceCapabilities2KHR(VkPhysicalDevice physical,
                                                         const VkPhysicalDeviceSurfaceInfo2KHR *info,
                                                         VkSurfaceCapabilities2KHR *out)
{
    return driver_GetPhysicalDeviceSurfaceCapabilitiesKHR(physical, info->surface, &out->surfaceCapabilities);
}

VkResult driver_GetPhysicalDeviceSurfaceFormatsKHR(VkPhysicalDevice physical, VkSurfaceKHR surface,
                                                   uint32_t *count, VkSurfaceFormatKHR *out)
{
    return driver_enumerate(count, out, formats, COUNT_OF(formats), sizeof *formats);
}

VkResult driver_GetPhysicalDeviceSurfaceFormats2KHR(VkPhysicalDevice physical,
                                                    const VkPhysicalDeviceSurfaceInfo2KHR *info,
                                                    uint32_t *count, VkSurfaceFormat2KHR *out)
{
    VkResult result = driver_limit_count(count, out, COUNT_OF(formats));
    for (uint32_t i = 0; out && i < *count; i++)
        out[i].surfaceFormat = formats[i];
    return result;
}

VkResult driver_GetPhysicalDeviceSurfacePresentModesKHR(VkPhysicalDevice physical, VkSurfaceKHR surface,
                                                        uint32_t *count, VkPresentModeKHR *out)
{
    return driver_enumerate(count, out, present_modes, COUNT_OF(present_modes), sizeof *present_modes);
}

VkResult driver_GetPhysicalDevicePresentRectanglesKHR(VkPhysicalDevice physical, VkSurfaceKHR surface,
                                                      uint32_t *count, VkRect2D *out)
{
    driver_x11_geometry geometry = {.size = {RASTER_MAX_IMAGE_SIZE, RASTER_MAX_IMAGE_SIZE}};
    bool exists = driver_get_surface_geometry(physical->instance, surface, &geometry) == VK_SUCCESS;
    return driver_enumerate(count, out, &(VkRect2D){.extent = geometry.size}, exists, sizeof *out);
}

VkResult driver_GetDeviceGroupPresentCapabilitiesKHR(VkDevice device,
                                                     VkDeviceGroupPresentCapabilitiesKHR *out)
{
    *out = (VkDeviceGroupPresentCapabilitiesKHR){
        out->sType, out->pNext, {1}, VK_DEVICE_GROUP_PRESENT_MODE_LOCAL_BIT_KHR};
    return VK_SUCCESS;
}

VkResult driver_GetDeviceGroupSurfacePresentModesKHR(VkDevice device, VkSurfaceKHR surface,
                                                     VkDeviceGroupPresentModeFlagsKHR *out)
{
    *out = VK_DEVICE_GROUP_PRESENT_MODE_LOCAL_BIT_KHR;
    return VK_SUCCESS;
}
