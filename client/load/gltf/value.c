/* Helpers for glTF's JSON: extensions, references by index, a memo of what has been made from each object,
 * and the user's choice of a camera, an animation or a variant. */
#include <stdlib.h>

#include "client/load/gltf/reader.h"

doc_value gltf_extension(doc_value object, const char *name)
{
    return doc_member(doc_member(object, "extensions"), name);
}

doc_value gltf_follow_in(doc_value index, doc_value list, const char *list_name)
{
    if (!index.json)
        return index;
    uint32_t number = doc_unsigned(index, 0);
    if (number >= doc_length(list))
        doc_fail(index, "refers to %s[%u], but there are %zu", list_name, number, doc_length(list));
    return doc_item(list, number);
}

doc_value gltf_follow(doc_value index, const char *list)
{
    return index.json ? gltf_follow_in(index, doc_member(doc_root(index.reader), list), list) : index;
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

void *gltf_allocate(doc_value cause, arena *a, size_t count, size_t size)
{
    gltf_reader *r = gltf_of(cause.reader);
    uint64_t limit = scene_mebibytes(SCENE_FREE_ARRAY_MIB) + SCENE_ARRAY_GROWTH * r->file.scene->file_bytes;
    r->array_bytes += (uint64_t)count * size;
    if (r->array_bytes > limit)
        doc_fail(cause, "the model's arrays unpack to more than the limit of %d MiB and %d times its files",
                 SCENE_FREE_ARRAY_MIB, SCENE_ARRAY_GROWTH);
    return arena_alloc(a, count, size);
}

/* An item without a name takes that of the first node that holds it, as a camera often does. */
static const char **name_items(doc_value list, const char *noun)
{
    const char **names = arena_array(&list.reader->scratch, const char *, doc_length(list));
    for (size_t i = 0; i < doc_length(list); i++)
        names[i] = doc_text(doc_member(doc_item(list, i), "name"), NULL);
    array_foreach (n, &gltf_of(list.reader)->nodes) {
        uint32_t held = doc_unsigned(doc_member(n->value, noun), UINT32_MAX);
        if (held < doc_length(list) && !names[held])
            names[held] = doc_text(doc_member(n->value, "name"), NULL);
    }
    return names;
}

static const char *list_choices(arena *a, const char **names, size_t count)
{
    const char *text = "";
    for (size_t i = 0; i < count; i++) {
        if (strlen(text) > sizeof(tw_error) / 2)
            return arena_printf(a, "%s and so on to %zu, ", text, count - 1);
        text = names[i] ? arena_printf(a, "%s%zu '%.64s', ", text, i, names[i])
                        : arena_printf(a, "%s%zu, ", text, i);
    }
    return text;
}

doc_value gltf_choose(doc_value owner, const char *noun, const char *choice)
{
    doc_reader *r = owner.reader;
    doc_value list = doc_member(owner, arena_printf(&r->scratch, "%ss", noun));
    size_t count = doc_length(list);
    if (*choice && !choice[strspn(choice, "0123456789")] && strtoull(choice, NULL, 10) < count)
        return doc_item(list, strtoull(choice, NULL, 10));
    if (strcmp(choice, SCENE_CHOOSE_NONE) == 0)
        return (doc_value){r, NULL, ""};
    const char **names = name_items(list, noun);
    for (size_t i = 0; i < count; i++) {
        if (names[i] && strcmp(names[i], choice) == 0)
            return doc_item(list, i);
    }
    if (!count)
        doc_fail(doc_root(r), "--%s %s: the model has no %ss", noun, choice, noun);
    doc_fail(doc_root(r), "--%s %s: the choices are %sor " SCENE_CHOOSE_NONE, noun, choice,
             list_choices(&r->scratch, names, count));
}
