// Loads finished sheets with their pictures.
#pragma once

#include "formats/sheet/folder.h"

namespace kiln {

// Loads each sheet only once, and checks its options against its picture.
class SheetLoader {
 public:
  SheetLoader(const InputTree& inputs, Problems& problems) : inputs_(inputs), problems_(problems) {}

  // Returns a sheet with its companions, or null. The loader owns it. Do not draw it after an error.
  const Sheet* Load(const std::string& folder, const std::string& name);

 private:
  Sheet& LoadAlone(SheetFolder& options, const std::string& folder, const std::string& name);

  const InputTree& inputs_;
  Problems& problems_;
  // The key is the path of a sheet's JSON.
  std::map<std::string, Sheet> sheets_;
  int64_t texels_ = 0;
};

// Returns a sheet without its companions. If its pictures disagree with `options`, there is an error and it
// has none. A glow colour that the picture lacks is reported with the severity `absent_glow`.
Sheet ReadSheet(const InputTree& inputs, const std::string& folder, const std::string& name,
                const SheetOptions& options, Severity absent_glow, Problems& problems);

}  // namespace kiln
