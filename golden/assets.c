/* Embeds the HTML pages' style sheets and scripts in the program as strings. */
#include "base/embed.h"

EMBED(golden_report_style, ASSET_DIR "/report.css");
EMBED(golden_report_script, ASSET_DIR "/report.js");
EMBED(explain_page_style, ASSET_DIR "/explain/page.css");
EMBED(explain_page_script, ASSET_DIR "/explain/page.js");
