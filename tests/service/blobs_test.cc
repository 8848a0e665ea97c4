// One suite for every blob store, and then what is the folder's own.
#include <array>

#include "service/store/s3_blobs.h"
#include "tests/support/stores.h"

namespace kiln {
namespace {

absl::Status Put(BlobStore& blobs, const v1::Blob& blob, std::string_view content) {
  return blobs.Write(std::array{IncomingBlob{blob, SourceOf(content)}});
}

class BlobsTest : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    auto folder = Must(BlobFolder::Open(folder_.path(), BlobFolder::Use::kDurable));
    if (GetParam() == "Folder") {
      blobs_ = std::move(folder);
      return;
    }
    const std::string bucket = EnvironmentValue("KILN_TEST_S3");
    if (bucket.empty()) GTEST_SKIP() << "there is no S3 server";
    options_ = Must(S3Options::FromEnvironment(bucket + "tests/" + RandomHex(8), ""));
    options_->part_bytes = 5 * kMebibyte;
    blobs_ = Must(OpenS3Blobs(*options_, std::move(folder)));
  }

  absl::StatusOr<std::string> Get(const v1::Blob& blob) {
    std::string content;
    KILN_RETURN_IF_ERROR(blobs_->Read(blob.sha256(), [&](std::string_view chunk) {
      EXPECT_LE(chunk.size(), kMebibyte);
      content += chunk;
      return absl::OkStatus();
    }));
    return content;
  }

  bool Has(const v1::Blob& blob) { return Must(blobs_->FindMissing({&blob, 1})).empty(); }

  // Behind the store's back.
  void Overwrite(const v1::Blob& blob, const std::string& content) {
    const std::string key = "blobs/" + blob.sha256().substr(0, 2) + '/' + blob.sha256();
    Must(options_ ? S3Client(*options_).Send({"PUT", key, "", content}).status()
                  : WriteFile(folder_ / key, content));
  }

  TestFolder folder_;
  std::optional<S3Options> options_;
  std::unique_ptr<BlobStore> blobs_;
};

INSTANTIATE_TEST_SUITE_P(, BlobsTest, testing::Values("Folder", "S3"), NameOfParameter);

TEST_P(BlobsTest, KeepsAnySizeUntilItIsRemoved) {
  for (const size_t size : {size_t{0}, size_t{1}, 5 * kMebibyte, 10 * kMebibyte, 10 * kMebibyte + 1}) {
    std::string content(size, '\0');
    for (size_t i = 0; i < size; i += 997) content[i] = static_cast<char>(i % 251);
    const v1::Blob blob = BlobOf(content);
    EXPECT_FALSE(Has(blob));
    for (int time = 0; time < 2; ++time) Must(Put(*blobs_, blob, content));
    EXPECT_TRUE(Has(blob) && Must(Get(blob)) == content) << size;
    for (int time = 0; time < 2; ++time) Must(blobs_->Remove(blob.sha256()));
    EXPECT_TRUE(absl::IsNotFound(Get(blob).status()));
  }
}

TEST_P(BlobsTest, ReadsAnyPart) {
  std::string content(3 * kMebibyte, '\0');
  for (size_t i = 0; i < content.size(); ++i) content[i] = static_cast<char>(i % 251);
  const v1::Blob blob = BlobOf(content);
  std::string part;
  const ChunkSink keep = [&](std::string_view chunk) {
    part += chunk;
    return absl::OkStatus();
  };
  EXPECT_TRUE(absl::IsNotFound(blobs_->ReadPart(blob.sha256(), 0, 1, keep)));
  Must(Put(*blobs_, blob, content));
  for (const auto& [offset, bytes] : std::vector<std::pair<size_t, size_t>>{
           {0, 1}, {7, 2 * kMebibyte + 1}, {content.size() - 1, 1}, {0, content.size()}}) {
    part.clear();
    Must(blobs_->ReadPart(blob.sha256(), offset, bytes, keep));
    EXPECT_TRUE(part == content.substr(offset, bytes)) << offset << '+' << bytes;
  }
}

TEST_P(BlobsTest, FindsExactlyTheMissingAmongMany) {
  std::vector<std::string> contents(200);
  std::vector<v1::Blob> all;
  std::vector<IncomingBlob> even;
  for (size_t i = 0; i < contents.size(); ++i) {
    all.push_back(BlobOf(contents[i] = std::to_string(i)));
    if (i % 2 == 0) even.push_back({all.back(), SourceOf(contents[i])});
  }
  Must(blobs_->Write(even));
  all[0].set_size_bytes(7);
  const std::vector<v1::Blob> missing = Must(blobs_->FindMissing(all));
  ASSERT_EQ(missing.size(), 101);
  for (size_t i = 1; i < missing.size(); ++i) EXPECT_EQ(missing[i].sha256(), all[2 * i - 1].sha256());
}

TEST_P(BlobsTest, RefusesContentThatDoesNotMatch) {
  for (const char* wrong : {"abd", "ab", "abcd"})
    EXPECT_TRUE(absl::IsInvalidArgument(Put(*blobs_, BlobOf("abc"), wrong)));
  EXPECT_FALSE(Has(BlobOf("abc")));
  EXPECT_THAT(folder_.Files(), testing::ElementsAre("users.lock"));
}

TEST_P(BlobsTest, NeverPassesDamageOnAsGood) {
  const v1::Blob blob = BlobOf("abc");
  Must(Put(*blobs_, blob, "abc"));
  EXPECT_TRUE(absl::IsCancelled(
      blobs_->Read(blob.sha256(), [](std::string_view) { return absl::CancelledError(); })));
  Overwrite(blob, "abd");
  EXPECT_TRUE(absl::IsDataLoss(Get(blob).status()));
  EXPECT_TRUE(absl::IsNotFound(Get(blob).status()));
}

class BlobFolderTest : public testing::Test {
 protected:
  std::unique_ptr<BlobFolder> Open() const {
    return Must(BlobFolder::Open(folder_.path(), BlobFolder::Use::kCache));
  }

  TestFolder folder_;
};

TEST_F(BlobFolderTest, AsACacheItMissesWhatAPowerCutDamaged) {
  const auto blobs = Open();
  const v1::Blob blob = BlobOf("abc");
  Must(Put(*blobs, blob, "abc"));
  Must(WriteFile(blobs->PathOf(blob.sha256()), "abd"));
  EXPECT_FALSE(blobs->Has(blob));

  const std::string key = DigestOf("key");
  Must(blobs->SaveEntry(key, "value"));
  EXPECT_EQ(blobs->LoadEntry(key), "value");
  std::filesystem::resize_file(folder_ / "results" / key.substr(0, 2) / key, 66);
  EXPECT_EQ(blobs->LoadEntry(key), std::nullopt);
}

TEST_F(BlobFolderTest, EvictsTheLeastRecentlyUsedButNotFromUnderAnotherUser) {
  const auto blobs = Open();
  auto time = std::filesystem::file_time_type::clock::now() - std::chrono::hours(9);
  for (const char* content : {"1111", "2222", "3333"}) {
    Must(Put(*blobs, BlobOf(content), content));
    std::filesystem::last_write_time(blobs->PathOf(DigestOf(content)), time += std::chrono::hours(1));
  }
  folder_.Write("blobs/notes.txt", "not Kiln's");
  EXPECT_TRUE(blobs->Has(BlobOf("1111")));
  Open()->Trim(0);
  blobs->Trim(8);
  EXPECT_TRUE(blobs->Has(BlobOf("1111")));
  EXPECT_FALSE(blobs->Has(BlobOf("2222")));
  EXPECT_TRUE(blobs->Has(BlobOf("3333")));
  blobs->Trim(0, {DigestOf("3333")});
  EXPECT_TRUE(blobs->Has(BlobOf("3333")) && !blobs->Has(BlobOf("1111")));
  EXPECT_THAT(folder_.Files(), testing::Contains("blobs/notes.txt"));
}

}  // namespace
}  // namespace kiln
