/* A small glTF model that tests bend into the case they want. */
#pragma once

/* Writes a square from (-1, -1, 0) to (1, 1, 0) that faces +z, and its buffer, square.bin.
 *
 * `changes` is a JSON object, with ' for ", whose members replace the model's; its accessors are appended.
 * Views: 0 the four corners in strip order; 1 the bytes 0 1 2 2 1 3 2 0; 2 four pairs of shorts, 8 bytes
 * apart; 3 the floats 5 6 7; 4 sixteen zero bytes; 5 four times the bytes 255 0 0 0; 6 the corners' texture
 * coordinates. Accessors: 0 the corners; 1 the six indices; 2 the texture coordinates. */
void square_write(const char *path, const char *changes);
