/* A hash chain over XXH3-128: each piece is hashed alone, and that hash is then hashed together with the
 * digest so far. Build IDs are read from the ELF notes of the loaded objects, through dl_iterate_phdr. */
#include "base/digest.h"

#include <inttypes.h>
#include <link.h>
#include <stdio.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

void digest_add(digest *d, const void *data, size_t size)
{
    XXH128_hash_t piece = XXH3_128bits(size ? data : "", size);
    const uint64_t chain[] = {d->words[0], d->words[1], piece.low64, piece.high64};
    XXH128_hash_t whole = XXH3_128bits(chain, sizeof chain);
    *d = (digest){{whole.low64, whole.high64}};
}

void digest_add_text(digest *d, const char *text)
{
    digest_add(d, text, text ? strlen(text) : 0);
}

typedef struct build_search {
    digest *digest;
    uintptr_t address;
} build_search;

static bool add_build_note(digest *d, const uint8_t *notes, size_t size, size_t alignment)
{
    for (size_t at = 0; at + sizeof(Elf64_Nhdr) <= size;) {
        const Elf64_Nhdr *note = (const void *)(notes + at);
        size_t body = align_up(at + sizeof *note + note->n_namesz, alignment);
        if (note->n_type == NT_GNU_BUILD_ID &&
            strncmp((const char *)(note + 1), "GNU", note->n_namesz) == 0) {
            digest_add(d, notes + body, note->n_descsz);
            return true;
        }
        at = align_up(body + note->n_descsz, alignment);
    }
    return false;
}

static int search_object(struct dl_phdr_info *object, size_t size, void *context)
{
    (void)size;
    const build_search *search = context;
    const Elf64_Phdr *first = object->dlpi_phdr, *end = first + object->dlpi_phnum;
    bool holds_address = false;
    for (const Elf64_Phdr *part = first; part < end; part++)
        holds_address |=
            part->p_type == PT_LOAD && search->address - object->dlpi_addr - part->p_vaddr < part->p_memsz;
    for (const Elf64_Phdr *part = first; holds_address && part < end; part++) {
        if (part->p_type == PT_NOTE &&
            add_build_note(search->digest, (const uint8_t *)(object->dlpi_addr + part->p_vaddr),
                           part->p_memsz, MAX(part->p_align, 4)))
            return true;
    }
    return false;
}

bool digest_add_build(digest *d, uintptr_t address)
{
    return dl_iterate_phdr(search_object, &(build_search){d, address});
}

digest_text digest_spell(digest d)
{
    digest_text spelled;
    snprintf(spelled.text, sizeof spelled.text, "%016" PRIx64 "%016" PRIx64, d.words[0], d.words[1]);
    return spelled;
}
