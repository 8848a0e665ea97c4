#pragma once

// Has the assembler put a file's bytes in the program, from `symbol` up to `symbol`_end.
#define KILN_EMBED(symbol, file)                                                                  \
  asm(".pushsection .rodata\n" #symbol ":\n.incbin \"" file "\"\n" #symbol "_end:\n.popsection"); \
  extern "C" __attribute__((visibility("hidden"))) const char symbol[], symbol##_end[];
