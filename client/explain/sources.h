/* The source text behind the file names that an observation reports. */
#pragma once

#include "client/explain/observation.h"

/* Makes a file known, with its text or with NULL to read it when it is needed. A shader can name any file
 * with #line, so for a scene no other file is ever read. */
void sources_offer(observation *o, glsl_source offered);

/* A file's lines, or none. It may be a file on the disk, the source that a shader has embedded, or a shader's
 * disassembly, which is then written out. */
const glsl_strings *sources_lines(observation *o, const char *file);
/* One line, without its indentation; "" if it is unknown. */
const char *sources_line(observation *o, const char *file, uint32_t line);

bool sources_is_listing(const char *file);
/* A copy that is safe to print on a terminal. */
const char *sources_printable(arena *a, const char *text);
