/* Embeds the HTML report's style sheet and script in the program as strings. */
#include "base/embed.h"

EMBED(golden_report_style, ASSET_DIR "/report.css");
EMBED(golden_report_script, ASSET_DIR "/report.js");
