/* Answers a feature or property query by copying each member from the field that the generated map names. */
#include "driver/api/tables.h"

static void fill_struct(const driver_struct_map *map, const void *record, void *out)
{
    for (const driver_member_map *member = map->members; member < map->members + map->member_count; member++)
        memcpy((char *)out + member->struct_offset, (const char *)record + member->record_offset,
               member->size);
}

void driver_answer_query(const driver_record_map *map, const void *record, void *base, void *chain)
{
    fill_struct(&map->base, record, base);
    for (VkBaseOutStructure *link = chain; link; link = link->pNext) {
        for (size_t i = 0; i < map->chained_count; i++) {
            if (map->chained[i].type == link->sType)
                fill_struct(&map->chained[i], record, link);
        }
    }
}
