/* Feeds the words, entry point and specialization of a SPIR-V source into a digest. */
#include "ir/spirv/digest.h"

void ir_digest_spirv(digest *d, const ir_spirv_source *source)
{
    const uint64_t numbers[] = {source->stage, source->wants_annotations, source->entry_name != NULL,
                                source->specialization_count, source->views_are_devices};
    digest_add(d, numbers, sizeof numbers);
    digest_add(d, source->words, source->word_count * sizeof *source->words);
    digest_add_text(d, source->entry_name);
    digest_add(d, source->partial_bindings, source->partial_binding_count * sizeof(ir_binding));
    for (size_t i = 0; i < source->specialization_count; i++) {
        const uint64_t constant[] = {source->specializations[i].id, source->specializations[i].bits};
        digest_add(d, constant, sizeof constant);
    }
}
