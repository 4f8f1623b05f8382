/* The subcommands of tilewave-compiler. argv begins with the subcommand's name; each returns the exit status.
 */
#pragma once

int compiler_compile(int argc, char **argv);
int compiler_run(int argc, char **argv);
