/* Debug labels. A trace names each draw and dispatch by the innermost label around it in its command buffer.
 */
#include "driver/cmd/command.h"

static bool run_begin_label(driver_executor *executor, const void *arguments)
{
    return array_push(&executor->scratch, &executor->labels, (const char *)arguments) ||
           error_set(executor->error, "out of host memory");
}

void driver_CmdBeginDebugUtilsLabelEXT(VkCommandBuffer commands, const VkDebugUtilsLabelEXT *label)
{
    const char *name = label->pLabelName ?: "";
    driver_record_ahead(commands, run_begin_label, name, strlen(name) + 1);
}

/* The label may have begun in an earlier command buffer. */
static bool run_end_label(driver_executor *executor, const void *arguments)
{
    executor->labels.count -= executor->labels.count > 0;
    return true;
}

void driver_CmdEndDebugUtilsLabelEXT(VkCommandBuffer commands)
{
    DRIVER_RECORD_AHEAD(commands, run_end_label, (char){0});
}
