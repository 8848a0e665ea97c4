// A reference is followed twice: by the client on the user's disk, and by the job in its tree. They must
// agree.
#include <random>

#include "base/uri.h"
#include "jobs/kit/input_list.h"
#include "jobs/kit/job.h"
#include "jobs/kit/model_inputs.h"
#include "tests/jobs/inputs.h"

namespace kiln {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::map<std::string, InputTree::Entry> EntriesOf(const InputList& list) {
  std::map<std::string, InputTree::Entry> entries;
  for (const auto& [path, input] : list.Inputs()) {
    const std::string content = ReadFile(input.location).value_or("");
    entries[path] = {input.location, DigestOf(content), content.size(), input.unavailable};
  }
  return entries;
}

class ReferenceTest : public testing::Test {
 protected:
  // What a task reads when the model refers to `reference`, or the problem's message.
  std::string Follow(const std::string& reference, const std::vector<Path>& roots = {}) const {
    InputList list(disk_ / "work", roots);
    list.Add(model_);
    list.AddReference(model_, reference);
    const std::map<std::string, InputTree::Entry> entries = EntriesOf(list);
    const InputTree job_tree(entries);
    TaskInputs needs(job_tree);
    needs.Add(list.TreePathOf(model_));
    needs.AddReference(list.TreePathOf(model_), reference);
    v1::PlannedTask task;
    needs.AssignTo(task);

    const std::string root = task.root().empty() ? "" : task.root() + '/';
    std::map<std::string, InputTree::Entry> task_entries;
    for (const std::string& path : task.inputs()) task_entries[path] = entries.at(root + path);
    Problems problems;
    const auto content =
        InputTree(task_entries)
            .ReadReference({list.TreePathOf(model_).substr(root.size())}, reference, problems);
    return content ? *content : problems.list().at(0).message;
  }

  TestFolder disk_;
  Path model_ = disk_.Write("art/pack/props/trees/oak.gltf", "{}");
};

TEST_F(ReferenceTest, FindsNamesHoweverTheyAreSpelled) {
  for (const auto& [name, reference] :
       std::vector<std::pair<std::string, std::string>>{{"old bark.png", "old%20bark.png"},
                                                        {"new bark.png", "new bark.png"},
                                                        {"a+b.png", "a+b.png"},
                                                        {"50%20off.png", "50%20off.png"},
                                                        {"100%.png", "100%.png"},
                                                        {"écorce.png", "%C3%A9corce.png"},
                                                        {"maps/leaf.png", "maps\\leaf.png"},
                                                        {"Maps2/Moss.PNG", "maps2/moss.png"},
                                                        {"twig.png", "../trees/./twig.png"},
                                                        {"c.png", "C:\\Users\\art\\c.png"},
                                                        {"d.png", "/home/art/d.png"},
                                                        {"e.png", "file:///D:/art/e.png"}}) {
    disk_.Write("art/pack/props/trees/" + name, name);
    EXPECT_EQ(Follow(reference), name);
  }
}

TEST_F(ReferenceTest, ReachesTwoFoldersUpOrTheWorkingFolder) {
  disk_.Write("art/pack/shared/near.png", "near");
  disk_.Write("work/maps/mine.png", "mine");
  EXPECT_EQ(Follow("../../shared/near.png"), "near");
  EXPECT_EQ(Follow("../../../../work/maps/mine.png"), "mine");
}

TEST_F(ReferenceTest, NeedsARootToGoFurtherEvenByALink) {
  std::filesystem::create_symlink(disk_.Write("art/far.png", "far"), disk_ / "art/pack/props/trees/link.png");
  for (const char* reference : {"../../../far.png", "link.png"}) {
    EXPECT_THAT(Follow(reference), HasSubstr("--root"));
    EXPECT_EQ(Follow(reference, {"../art"}), "far");
  }
}

TEST_F(ReferenceTest, SaysWhyThereIsNothingToRead) {
  EXPECT_THAT(Follow("https://example.com/bark.png"), HasSubstr("is a URL"));
  EXPECT_THAT(Follow("bark.png"), HasSubstr("\"bark.png\" was not found"));
  EXPECT_THAT(Follow(disk_.Write("work/absolute.png", "secret")), HasSubstr("was not found"));
  disk_.Write("art/pack/props/trees/lfs.png", "version https://git-lfs.github.com/spec/v1");
  EXPECT_THAT(Follow("lfs.png"), HasSubstr("git lfs pull"));
  EXPECT_THAT(Follow("../trees"), HasSubstr("is a folder"));
}

TEST_F(ReferenceTest, TakesTheExactSpellingAndRefusesToGuessAmongOthers) {
  disk_.Write("art/pack/props/trees/Bark.png", "title");
  disk_.Write("art/pack/props/trees/BARK.png", "upper");
  EXPECT_EQ(Follow("Bark.png"), "title");
  EXPECT_THAT(Follow("bark.png"), HasSubstr("differ only in letter case"));
}

TEST_F(ReferenceTest, GivesUpOnLinksThatDoubleTheSpellings) {
  for (const char* name : {"a", "A"})
    std::filesystem::create_directory_symlink(".", model_.parent_path() / name);
  std::string reference;
  for (int i = 0; i < 36; ++i) reference += "a/";
  EXPECT_THAT(Follow(reference + "bark.png"), HasSubstr("was not found"));
}

TEST_F(ReferenceTest, SendsTheCopyBesideAModelWhoseStoredPathIsOutOfReach) {
  const Path model = disk_.Write("art/pack/props/trees/elm.obj", "mtllib elm.mtl\nusemtl bark\nf 1 2 3\n");
  disk_.Write("art/pack/props/trees/elm.mtl", "newmtl bark\nmap_Kd ../../../bark.png\n");
  const Path far = disk_.Write("art/bark.png", "far");
  const Path copy = disk_.Write("art/pack/props/trees/bark.png", "copy");
  InputList list(disk_ / "work", {});
  list.Add(model);
  AddModelNeeds(model, list);
  EXPECT_FALSE(list.IsAvailable(far));
  EXPECT_TRUE(list.IsAvailable(copy));
}

// A project whose names clash in every way that references may blur. Each file holds its own path.
class RandomProject {
 public:
  static constexpr const char* kModel = "art/oak.gltf";

  explicit RandomProject(unsigned seed) : random_(seed) {
    for (int i = 0; i < 14; ++i) {
      const std::string path = Pick({"art/", "art/", ""}) + Pick(folders_) + Pick(names_);
      files[path] = path;
    }
  }

  std::string Reference() {
    const std::string name = Pick(names_);
    return Pick({"", "", "", "./", "../", "../art/", "gone/../", "maps/../", "C:\\work\\", "/work/"}) +
           Pick({Pick(folders_), Pick(folders_), "MAPS/", "maps\\"}) +
           Pick({name, name, PercentEncode(name), "BARK.PNG", "E\u0301.png"});
  }

  std::string Glob() {
    return Pick({"", "./", "../", "gone/../"}) + Pick({Pick(folders_), "MAPS/"}) +
           Pick({"*.png", "**/b*", "*/?.PNG"});
  }

  Files files = {{kModel, kModel}};

 private:
  std::string Pick(const std::vector<std::string>& choices) { return choices[random_() % choices.size()]; }

  std::mt19937 random_;
  std::vector<std::string> folders_ = {"", "", "maps/", "Maps/", "maps/old/"};
  std::vector<std::string> names_ = {"bark.png", "Bark.png", "a b.png", "a%20b.png", "\u00e9.png"};
};

// The client's answer must also be that of a job that is sent only what the client listed, and that of a job
// that is given the whole project, as the API may.
TEST(References, ClientAndJobFindTheSameFile) {
  int found = 0;
  for (unsigned seed = 0; seed < 60; ++seed) {
    RandomProject project(seed);
    const TestFolder disk;
    const InputTree whole = TreeOf(disk, project.files);
    InputList list(disk.path(), {});
    list.Add(RandomProject::kModel);
    std::map<std::string, std::optional<std::string>> contents;
    for (int i = 0; i < 30; ++i) {
      const std::string reference = project.Reference();
      const std::optional<Path> file = list.AddReference(RandomProject::kModel, reference);
      contents[reference] = file ? list.ContentOf(*file) : std::nullopt;
    }
    const InputTree sent(EntriesOf(list));
    for (const auto& [reference, content] : contents) {
      SCOPED_TRACE(std::to_string(seed) + ": " + reference);
      Problems ignored;
      EXPECT_EQ(sent.ReadReference({list.TreePathOf(RandomProject::kModel)}, reference, ignored), content);
      EXPECT_EQ(whole.ReadReference({RandomProject::kModel}, reference, ignored), content);
      found += content ? 1 : 0;
    }
  }
  EXPECT_GT(found, 400);
}

TEST(References, ClientAndJobMatchTheSameFiles) {
  size_t matched = 0;
  for (unsigned seed = 0; seed < 200; ++seed) {
    RandomProject project(seed);
    const TestFolder disk;
    const InputTree whole = TreeOf(disk, project.files);
    const std::string glob = project.Glob();
    SCOPED_TRACE(std::to_string(seed) + ": " + glob);
    InputList list(disk.path(), {});
    list.Add(RandomProject::kModel);
    std::set<std::string> listed;
    for (const Path& file : list.AddMatches(RandomProject::kModel, glob))
      listed.insert(list.TreePathOf(file));
    const InputTree sent(EntriesOf(list));
    EXPECT_THAT(sent.Match(list.TreePathOf(RandomProject::kModel), glob), testing::ElementsAreArray(listed));
    std::set<std::string> contents;
    Problems ambiguous;
    for (const std::string& path : listed) contents.insert(sent.Read(path, ambiguous).value_or(""));
    if (ambiguous.has_errors()) continue;
    EXPECT_THAT(whole.Match(RandomProject::kModel, glob), testing::ElementsAreArray(contents));
    matched += listed.size();
  }
  EXPECT_GT(matched, 100);
}

TEST(InputTree, BlamesTheMachineForAFileThatChanged) {
  const TestFolder folder;
  const InputTree tree = TreeOf(folder, {{"a", "first"}});
  folder.Write("a", "again");
  Problems problems;
  EXPECT_EQ(tree.Read("a", problems), std::nullopt);
  EXPECT_TRUE(absl::IsDataLoss(tree.fault()));
}

TEST(OutputTree, RefusesPathsThatLeaveIt) {
  const TestFolder folder;
  OutputTree tree(folder.path());
  EXPECT_FALSE(tree.Write("../a", "x").ok());
  EXPECT_TRUE(tree.Write("a/b", "x").ok());
  EXPECT_THAT(folder.Files(), ElementsAre(DigestOf("x")));
}

}  // namespace
}  // namespace kiln
