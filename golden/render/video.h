/* Writes frames as a GIF, an MP4 or a WebM, through the user's ffmpeg. */
#pragma once

#include <sys/types.h>

#include "base/picture/picture.h"

/* Zero it and set the first three fields. */
typedef struct video {
    const char *path;
    double rate;
    bool has_alpha;

    pid_t ffmpeg;            /* 0 until the first frame */
    int frames, log, output; /* descriptors */
} video;

bool video_is_name(const char *path);
bool video_holds_alpha(const char *path);
/* The frames a second of a file that the user gives no rate. */
double video_usual_rate(const char *path);

/* Every frame has the size of the first, and 8 bits. */
bool video_add_frame(video *v, const picture *frame, tw_error *error);
/* Ends ffmpeg. If `ok`, and ffmpeg did not fail, it writes the file as file_write does. Returns whether it
 * did. */
bool video_finish(video *v, bool ok, tw_error *error);
