/* Binds and pushes descriptor sets. Dynamic offsets and push descriptors need copies of descriptors, and
 * those copies are made while recording. The queue's thread then only has to look up one pointer for each
 * binding that a pipeline uses. */
#include "base/prefetch.h"
#include "driver/cmd/command.h"
#include "driver/pipeline/shader_object.h"

enum {
    PREFETCHED_ELEMENTS = 12
};

typedef struct driver_set_binding {
    VkPipelineBindPoint point;
    uint32_t index;
    driver_bound_set bound;
    const struct driver_set_binding *later; /* DRIVER_PREFETCH_DISTANCE binds later, or NULL */
} set_binding;

/* Software prefetching in two stages. When every draw has a set of its own, the queue's thread would
 * otherwise spend most of its time on cache misses. Each bind prefetches the arrays of a later bind's set.
 * Finding those arrays means reading that set's header, so the header was prefetched one stage earlier. */
static void prefetch_sets(const set_binding *later)
{
    const driver_set *set = later->bound.set;
    prefetch(set->bindings, MIN(set->binding_count, PREFETCHED_ELEMENTS) * sizeof *set->bindings);
    prefetch(set->descriptors, MIN(set->descriptor_count, PREFETCHED_ELEMENTS) * sizeof *set->descriptors);
    if (later->later)
        prefetch(later->later->bound.set, sizeof *set);
}

static bool run_bind(driver_executor *executor, const void *arguments)
{
    const set_binding *bind = arguments;
    executor->bound.points[bind->point].sets[bind->index] = bind->bound;
    if (bind->later)
        prefetch_sets(bind->later);
    return true;
}

static void record_bind(VkCommandBuffer commands, VkPipelineBindPoint point, uint32_t index,
                        driver_bound_set bound)
{
    set_binding *bind = DRIVER_RECORD_AHEAD(commands, run_bind, (set_binding){point, index, bound, NULL});
    if (!bind)
        return;
    set_binding **place = &commands->latest_binds[commands->bind_count % DRIVER_PREFETCH_DISTANCE];
    if (commands->bind_count++ >= DRIVER_PREFETCH_DISTANCE)
        (*place)->later = bind;
    *place = bind;
}

static bool can_bind(VkCommandBuffer commands, VkPipelineBindPoint point, uint32_t first, uint32_t count)
{
    if (point > VK_PIPELINE_BIND_POINT_COMPUTE)
        driver_refuse_command(commands, "bind points other than graphics and compute");
    if ((uint64_t)first + count > DRIVER_MAX_SETS)
        driver_refuse_command(commands, "sets past maxBoundDescriptorSets");
    return commands->result == VK_SUCCESS;
}

static const raster_descriptor *add_offsets(VkCommandBuffer commands, const driver_set *set,
                                            const uint32_t *offsets)
{
    raster_descriptor *copies = driver_command_alloc(commands, set->dynamic_count * sizeof *copies);
    for (uint32_t i = 0; copies && i < set->dynamic_count; i++) {
        copies[i] = set->descriptors[i];
        if (copies[i].address)
            copies[i].address += offsets[i];
    }
    return copies;
}

void driver_CmdBindDescriptorSets(VkCommandBuffer commands, VkPipelineBindPoint point,
                                  VkPipelineLayout layout, uint32_t first, uint32_t count,
                                  const VkDescriptorSet *sets, uint32_t offset_count, const uint32_t *offsets)
{
    if (!can_bind(commands, point, first, count))
        return;
    for (uint32_t i = 0; i < count; i++) {
        if (!sets[i])
            continue;
        driver_bound_set bound = {.set = &sets[i]->contents};
        if (offset_count && bound.set->dynamic_count) {
            bound.dynamic = add_offsets(commands, bound.set, offsets);
            offsets += bound.set->dynamic_count;
        }
        record_bind(commands, point, first + i, bound);
    }
}

/* Binds a new set that starts as a copy of the set pushed last, and returns it for the caller to update.
 * Returns NULL if recording has failed. */
static const driver_set *push_set(VkCommandBuffer commands, VkPipelineBindPoint point,
                                  VkPipelineLayout layout, uint32_t index)
{
    size_t size = driver_set_size(&layout->pushed, 0);
    driver_set *set =
        can_bind(commands, point, index, 1) ? driver_command_alloc(commands, sizeof *set + size) : NULL;
    if (!set)
        return NULL;
    *set = driver_set_create(&layout->pushed, 0, commands->pushed[point], memset(set + 1, 0, size));
    commands->pushed[point] = set;
    record_bind(commands, point, index, (driver_bound_set){.set = set});
    return set;
}

void driver_CmdPushDescriptorSet(VkCommandBuffer commands, VkPipelineBindPoint point, VkPipelineLayout layout,
                                 uint32_t index, uint32_t count, const VkWriteDescriptorSet *writes)
{
    const driver_set *set = push_set(commands, point, layout, index);
    for (uint32_t i = 0; set && i < count; i++)
        driver_write_set(set, &writes[i]);
}

void driver_CmdPushDescriptorSetWithTemplate(VkCommandBuffer commands, VkDescriptorUpdateTemplate update,
                                             VkPipelineLayout layout, uint32_t index, const void *data)
{
    const driver_set *set = push_set(commands, driver_template_bind_point(update), layout, index);
    if (set)
        driver_apply_template(set, update, data);
}

/* The later forms of these commands name stages, and so may reach both bind points. */
static bool has_stage_of(VkPipelineBindPoint point, VkShaderStageFlags stages)
{
    return stages & (point == VK_PIPELINE_BIND_POINT_COMPUTE ? VK_SHADER_STAGE_COMPUTE_BIT
                                                             : VK_SHADER_STAGE_ALL_GRAPHICS);
}

void driver_CmdBindDescriptorSets2(VkCommandBuffer commands, const VkBindDescriptorSetsInfo *info)
{
    for (VkPipelineBindPoint point = VK_PIPELINE_BIND_POINT_GRAPHICS; point <= VK_PIPELINE_BIND_POINT_COMPUTE;
         point++) {
        if (has_stage_of(point, info->stageFlags))
            driver_CmdBindDescriptorSets(commands, point, info->layout, info->firstSet,
                                         info->descriptorSetCount, info->pDescriptorSets,
                                         info->dynamicOffsetCount, info->pDynamicOffsets);
    }
}

void driver_CmdPushDescriptorSet2(VkCommandBuffer commands, const VkPushDescriptorSetInfo *info)
{
    for (VkPipelineBindPoint point = VK_PIPELINE_BIND_POINT_GRAPHICS; point <= VK_PIPELINE_BIND_POINT_COMPUTE;
         point++) {
        if (has_stage_of(point, info->stageFlags))
            driver_CmdPushDescriptorSet(commands, point, info->layout, info->set, info->descriptorWriteCount,
                                        info->pDescriptorWrites);
    }
}

void driver_CmdPushDescriptorSetWithTemplate2(VkCommandBuffer commands,
                                              const VkPushDescriptorSetWithTemplateInfo *info)
{
    driver_CmdPushDescriptorSetWithTemplate(commands, info->descriptorUpdateTemplate, info->layout, info->set,
                                            info->pData);
}

static raster_descriptor_array find_array(const driver_bind_point *point, ir_binding wanted)
{
    driver_bound_set bound = wanted.set < DRIVER_MAX_SETS ? point->sets[wanted.set] : (driver_bound_set){0};
    const driver_binding *binding =
        bound.set ? driver_find_binding(bound.set->bindings, bound.set->binding_count, wanted.binding) : NULL;
    if (!binding || !binding->count)
        return (raster_descriptor_array){0};
    const raster_descriptor *all = binding->kind.dynamic ? bound.dynamic : bound.set->descriptors;
    return (raster_descriptor_array){all + binding->first, binding->kind.bytes ? 1 : binding->count};
}

bool driver_prepare_bind_point(driver_executor *executor, driver_bind_point *point)
{
    if (!point->program)
        point->program = driver_link_objects(executor->device, &point->shaders, executor->error);
    if (!point->program)
        return false;
    uint32_t count;
    const ir_binding *bindings = raster_program_bindings(point->program, &count);
    executor->descriptors.count = 0;
    if (!array_reserve(&executor->scratch, &executor->descriptors, count))
        return error_set(executor->error, "out of memory for a pipeline's descriptors");
    for (uint32_t i = 0; i < count; i++)
        executor->descriptors.data[executor->descriptors.count++] = find_array(point, bindings[i]);
    return true;
}
