/* VK_EXT_conditional_rendering. A 32-bit value in a buffer decides whether draws, dispatches and attachment
 * clears run. */
#include "driver/cmd/command.h"

typedef struct condition {
    const uint32_t *word;
    bool inverted;
} condition;

/* Vulkan allows the value to be read just once, when conditional rendering begins. */
static bool run_begin(driver_executor *executor, const void *arguments)
{
    const condition *c = arguments;
    executor->skips_rendering = (*c->word == 0) != c->inverted;
    return true;
}

void driver_CmdBeginConditionalRenderingEXT(VkCommandBuffer commands,
                                            const VkConditionalRenderingBeginInfoEXT *info)
{
    DRIVER_RECORD(commands, run_begin,
                  (condition){(const void *)(info->buffer->address + info->offset),
                              info->flags & VK_CONDITIONAL_RENDERING_INVERTED_BIT_EXT});
}

static bool run_end(driver_executor *executor, const void *arguments)
{
    executor->skips_rendering = false;
    return true;
}

void driver_CmdEndConditionalRenderingEXT(VkCommandBuffer commands)
{
    driver_record(commands, run_end, NULL, 0);
}
