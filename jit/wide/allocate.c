/* Lays out the frame. Each constant and each uniform word has a place of its own, since they are small. Rows
 * are shared by linear-scan allocation, which keeps a frame within the CPU's first-level cache: a row is free
 * again after the last step that mentions its word. A word that enters a loop from outside is needed again in
 * the next iteration, so it keeps its row until the loop's end. */
#include "base/thread/thread.h"
#include "jit/wide/steps.h"

enum {
    MAX_FRAME_SIZE = THREAD_STACK_SIZE / 4 * 3,
    NONE = 0, /* no loop; no word, since word 0 is never a row */
};

/* The steps from a label to the repeat that goes back to it. */
typedef struct loop {
    uint32_t first, last;
    uint32_t parent; /* loops are numbered from 1 */
} loop;

static void extend_to_loop_ends(wide_builder *b)
{
    ARRAY(loop) loops = {0};
    array_push(b->scratch, &loops, (loop){0});
    uint32_t *loop_at = arena_array(b->scratch, uint32_t, b->steps.count);
    for (uint32_t i = (uint32_t)b->steps.count, current = NONE; i--;) {
        const wide_step *step = &b->steps.data[i];
        if (step->kind == WIDE_STEP_REPEAT) {
            array_push(b->scratch, &loops, (loop){b->labels.data[step->label], i, current});
            current = (uint32_t)loops.count - 1;
        }
        loop_at[i] = current;
        if (current != NONE && loops.data[current].first == i)
            current = loops.data[current].parent;
    }
    array_foreach (word, &b->words) {
        for (const loop *around = &loops.data[loop_at[word->last]]; around->first > word->first;
             around = &loops.data[around->parent])
            word->last = around->last;
    }
}

/* Gives offsets from `start` on to the rows, and returns the offset after the last. A step's results never
 * share a row with its sources, so a routine may write one before it has read all the others. */
static uint64_t allocate_rows(wide_builder *b, uint64_t start)
{
    wide_word *first_to_end = arena_array(b->scratch, wide_word, b->steps.count);
    wide_word *next_to_end = arena_array(b->scratch, wide_word, b->words.count);
    ARRAY(uint32_t) free_rows = {0};
    uint64_t end = start;
    for (size_t i = 0; i < b->steps.count; i++) {
        const wide_step *step = &b->steps.data[i];
        for (size_t k = 0; k < (size_t)step->result_count + step->source_count; k++) {
            wide_word_info *word = &b->words.data[step->words[k]];
            if (word->has_offset)
                continue;
            word->has_offset = true;
            word->offset = free_rows.count ? free_rows.data[--free_rows.count] : (uint32_t)end;
            end = MAX(end, (uint64_t)word->offset + wide_row_size(b));
            next_to_end[step->words[k]] = first_to_end[word->last];
            first_to_end[word->last] = step->words[k];
        }
        for (wide_word word = first_to_end[i]; word != NONE; word = next_to_end[word])
            array_push(b->scratch, &free_rows, b->words.data[word].offset);
    }
    return end;
}

static uint32_t allocate_uniforms(wide_builder *b, uint32_t start, bool constants)
{
    array_foreach (word, &b->words) {
        if (word->has_offset || word->is_varying || word->is_constant != constants)
            continue;
        word->has_offset = true;
        word->offset = start;
        start += WIDE_WORD_SIZE;
    }
    return start;
}

static const void *make_frame_start(const wide_builder *b, size_t size)
{
    const wide_frame header = {.width = b->width, .row_size = wide_row_size(b)};
    uint32_t *words = arena_alloc(b->kept, 1, size);
    memcpy(words, &header, sizeof header);
    for (uint32_t lane = 0; lane < b->width; lane++)
        words[b->words.data[WIDE_LANE_IDS].offset / WIDE_WORD_SIZE + lane] = lane;
    array_foreach (word, &b->words) {
        if (word->is_constant)
            words[word->offset / WIDE_WORD_SIZE] = word->value;
    }
    return words;
}

bool wide_allocate(wide_builder *b, wide_program *program, tw_error *error)
{
    uint32_t constants_end = allocate_uniforms(b, sizeof(wide_frame) + wide_row_size(b), /*constants=*/true);
    uint32_t uniforms_end = allocate_uniforms(b, constants_end, /*constants=*/false);
    extend_to_loop_ends(b);
    uint64_t locals = align_up(allocate_rows(b, align_up(uniforms_end, WIDE_ALIGNMENT)), WIDE_ALIGNMENT);
    if (locals + b->locals_size > MAX_FRAME_SIZE)
        return error_set(error, "the values of a wave take more than %d MiB", MAX_FRAME_SIZE >> 20);
    program->frame_start = make_frame_start(b, constants_end);
    program->frame_start_size = constants_end;
    program->locals_offset = (uint32_t)locals;
    program->frame_size = (uint32_t)(locals + b->locals_size);
    return true;
}
