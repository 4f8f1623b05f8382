/* What is particular to glTF in reading its JSON: extensions, and objects that others refer to. */
#include "demo/gltf/reader.h"

doc_value gltf_extension(doc_value object, const char *name)
{
    return doc_member(doc_member(object, "extensions"), name);
}

doc_value gltf_follow(doc_value index, const char *list)
{
    if (!index.json)
        return index;
    doc_value items = doc_member(doc_root(index.reader), list);
    uint32_t number = doc_unsigned(index, 0);
    if (number >= doc_length(items))
        doc_fail(index, "refers to %s[%u], but there are %zu", list, number, doc_length(items));
    return doc_item(items, number);
}

void **gltf_cached(doc_value object, uint64_t variant)
{
    doc_reader *r = object.reader;
    uint64_t key[2] = {(uintptr_t)object.json, variant};
    void **slot = hash_map_slot(&r->scratch, &gltf_of(r)->cache, key, sizeof key);
    if (!*slot)
        *slot = arena_new(&r->scratch, void *);
    return *slot;
}
