// A reference is followed twice: by the client on the user's disk, and by the job in its tree. They must
// agree.
#include "jobs/kit/input_list.h"
#include "jobs/kit/job.h"
#include "tests/jobs/inputs.h"

namespace kiln {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class ReferenceTest : public testing::Test {
 protected:
  // What a task reads when the model refers to `reference`, or the problem's message.
  std::string Follow(const std::string& reference, const std::vector<Path>& roots = {}) const {
    InputList list(disk_ / "work", roots);
    list.Add(model_);
    list.AddReference(model_, reference);
    std::map<std::string, InputTree::Entry> entries;
    for (const auto& [path, input] : list.Inputs()) {
      const std::string content = ReadFile(input.location).value_or("");
      entries[path] = {input.location, DigestOf(content), content.size(), input.unavailable};
    }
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
