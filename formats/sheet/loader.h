// Finished sheets with their pictures.
#pragma once

#include "formats/sheet/folder.h"

namespace kiln {

// Loads each once, and checks it against its picture.
class SheetLoader {
 public:
  SheetLoader(const InputTree& inputs, Problems& problems) : inputs_(inputs), problems_(problems) {}

  // With its companions. It lives as long as this, and is fit to draw unless there has been an error.
  const Sheet* Load(const std::string& folder, const std::string& name);

 private:
  Sheet& LoadAlone(SheetFolder& options, const std::string& folder, const std::string& name);

  const InputTree& inputs_;
  Problems& problems_;
  // By the paths of their JSON.
  std::map<std::string, Sheet> sheets_;
  int64_t texels_ = 0;
};

// Empty, with an error, unless it agrees with its options. A glow colour that it lacks has `absent_glow`.
Image ReadSheetPicture(const InputTree& inputs, const std::string& folder, const std::string& name,
                       const SheetOptions& options, Severity absent_glow, Problems& problems);

}  // namespace kiln
