"""uniforms.py HEADER SHADER... writes a C++ struct for the uniforms that each shader file declares.

sheet.vert and sheet.frag give SheetUniforms, which gl::Pass::Set takes. A wrong name or type then fails to compile.
"""

import re
import sys
from pathlib import Path


def cpp_type(glsl_type: str, is_array: bool) -> str:
    element = glsl_type if glsl_type in ("bool", "int", "float") else f"glm::{glsl_type}"
    return f"std::vector<{element}>" if is_array else element


def struct(stem: str, uniforms: dict[str, str]) -> str:
    fields = "".join(f"  {kind} {name}{{}};\n" for name, kind in uniforms.items())
    calls = "".join(f'    program.Set("{name}", {name});\n' for name in uniforms)
    return (f"struct {stem.title().replace('_', '')}Uniforms {{\n{fields}\n"
            f"  template <typename Program>\n  void SetOn(const Program& program) const {{\n{calls}  }}\n}};\n\n")


header, *shaders = map(Path, sys.argv[1:])
by_stem: dict[str, dict[str, str]] = {}
for shader in sorted(shaders):
    for kind, name, bracket in re.findall(r"^uniform (\w+) (\w+)(\[?)", shader.read_text(), re.MULTILINE):
        by_stem.setdefault(shader.stem, {})[name] = cpp_type(kind, bool(bracket))
text = ("#pragma once\n\n#include <glm/mat3x3.hpp>\n#include <glm/mat4x4.hpp>\n\n#include <vector>\n\n"
        f"namespace kiln {{\n\n{''.join(struct(*each) for each in by_stem.items())}}}  // namespace kiln\n")
# An unchanged header is left alone, so that editing a shader's code recompiles no C++.
if not header.exists() or header.read_text() != text:
    header.parent.mkdir(exist_ok=True)
    header.write_text(text)
