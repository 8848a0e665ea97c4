#include "jobs/media/imported/scene.h"

#include <assimp/BaseImporter.h>
#include <assimp/Importer.hpp>
#include <assimp/MemoryIOWrapper.h>
#include <assimp/config.h>
#include <assimp/importerdesc.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <fmt/core.h>

#include <list>

#include "base/text.h"
#include "base/tree_path.h"
#include "jobs/media/imported/outline.h"
#include "jobs/media/model_outline.h"
#include "jobs/media/text_encoding.h"

namespace kiln {
namespace {

class TreeFiles : public Assimp::IOSystem {
 public:
  TreeFiles(const ModelFile& file, std::string model_name, Problems& problems)
      : file_(file), model_name_(std::move(model_name)), problems_(problems) {}

  bool Exists(const char* name) const override {
    return name == model_name_ || file_.inputs.Resolve(file_.path, name);
  }
  char getOsSeparator() const override { return '/'; }
  void Close(Assimp::IOStream* stream) override { delete stream; }

  Assimp::IOStream* Open(const char* name, const char* /*mode*/) override {
    std::string_view bytes = file_.bytes;
    if (name != model_name_) {
      const auto library =
          Exists(name) ? file_.inputs.ReadReference({file_.path}, name, problems_) : std::nullopt;
      if (!library) return nullptr;
      bytes = opened_.emplace_back(ToUtf8(*library));
    } else if (model_name_.ends_with(".obj")) {
      bytes = opened_.emplace_back(ToUtf8(bytes));
    }
    return new Assimp::MemoryIOStream(reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size());
  }

 private:
  const ModelFile& file_;
  std::string model_name_;
  Problems& problems_;
  std::list<std::string> opened_;
};

// Otherwise a file that its own reader refuses is offered to forty others.
void KeepOnlyReaderOf(const std::string& extension, Assimp::Importer& importer) {
  for (size_t i = importer.GetImporterCount(); i-- > 0;) {
    if (importer.GetImporterInfo(i)->mFileExtensions == extension) continue;
    const std::unique_ptr<Assimp::BaseImporter> reader(importer.GetImporter(i));
    importer.UnregisterLoader(reader.get());
  }
}

void WarnOfMissingLibrary(const ModelFile& file, Problems& problems) {
  const std::vector<std::string> libraries = OutlineObj(file.bytes, file.path).libraries;
  const auto exists = [&](const std::string& name) {
    return file.inputs.Resolve(file.path, name).has_value();
  };
  if (libraries.empty() || std::any_of(libraries.begin(), libraries.end(), exists)) return;
  problems.Warning(
      "missing-file", {file.path},
      fmt::format("its materials in \"{}\" were not found, so it is drawn grey; put that file beside it",
                  Printable(libraries.front(), 300)));
}

}  // namespace

std::shared_ptr<const aiScene> LoadScene(const ModelFile& file, Problems& problems) {
  const std::string extension = FormatOfModel(file.bytes, file.path) == ModelFormat::kObj ? "obj" : "fbx";
  if (extension == "obj") WarnOfMissingLibrary(file, problems);
  const std::string name = fmt::format("{}.{}", StemOf(file.path), extension);
  const auto importer = std::make_shared<Assimp::Importer>();
  KeepOnlyReaderOf(extension, *importer);
  importer->SetIOHandler(new TreeFiles(file, name, problems));
  // Otherwise pivots become chains of extra nodes, with names that no artist gave.
  importer->SetPropertyBool(AI_CONFIG_IMPORT_FBX_PRESERVE_PIVOTS, false);
  // A rig's clips are of use without its meshes.
  importer->SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
  const aiScene* scene = importer->ReadFile(name, aiProcess_ValidateDataStructure | aiProcess_Triangulate |
                                                      aiProcess_FlipUVs | aiProcess_LimitBoneWeights);
  if (scene != nullptr) return {importer, scene};
  problems.Error("bad-model", {file.path},
                 fmt::format("it does not read as .{} ({}); export it again, or as glTF", extension,
                             Printable(importer->GetErrorString(), 300)));
  return nullptr;
}

}  // namespace kiln
