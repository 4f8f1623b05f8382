/* VK_EXT_calibrated_timestamps. The device's clock is the host's monotonic one, so the two agree exactly. */
#include "base/os/clock.h"
#include "driver/api/api.h"

VkResult driver_GetPhysicalDeviceCalibrateableTimeDomainsEXT(VkPhysicalDevice physical, uint32_t *count,
                                                             VkTimeDomainEXT *out)
{
    static const VkTimeDomainEXT domains[] = {VK_TIME_DOMAIN_DEVICE_EXT, VK_TIME_DOMAIN_CLOCK_MONOTONIC_EXT};
    return driver_enumerate(count, out, domains, COUNT_OF(domains), sizeof *domains);
}

VkResult driver_GetCalibratedTimestampsEXT(VkDevice device, uint32_t count,
                                           const VkCalibratedTimestampInfoEXT *infos, uint64_t *out,
                                           uint64_t *deviation)
{
    uint64_t now = clock_nanoseconds();
    for (uint32_t i = 0; i < count; i++)
        out[i] = now;
    *deviation = 1; /* one tick: Vulkan wants it above zero */
    return VK_SUCCESS;
}
