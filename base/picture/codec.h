/* The codecs behind picture.h. Each expects an arena that reports failure with NULL. */
#pragma once

#include "base/picture/picture.h"
#include "base/text.h"

/* It gets a zeroed `out`, and may give any depth. `depth` only says that no more is wanted. */
typedef bool picture_decoder(arena *a, const uint8_t *data, size_t size, picture_depth depth, picture *out,
                             tw_error *error);

picture_decoder picture_decode_png, picture_decode_jpeg, picture_decode_webp, picture_decode_exr,
    picture_decode_hdr;

/* Runs a decoder of float pictures in a child process, where a damaged file can neither crash nor hang us. */
bool picture_decode_apart(picture_decoder *decode, arena *a, const uint8_t *data, size_t size, picture *out,
                          tw_error *error);

uint8_t *picture_encode_jpeg(arena *a, const picture *p, size_t *size, tw_error *error);
uint8_t *picture_encode_exr(arena *a, const picture *p, size_t *size, tw_error *error);

uint64_t picture_measure_webp(const uint8_t *data, size_t size);
