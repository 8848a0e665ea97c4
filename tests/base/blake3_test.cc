#include "base/blake3.h"

#include <gtest/gtest.h>

#include "base/digest.h"

namespace kiln {
namespace {

// From test_vectors.json of the BLAKE3 team's repository, whose inputs count from 0 to 250 over and over.
TEST(Blake3, GivesThePublishedHashesHoweverTheInputIsCut) {
  for (const auto& [length, hash] :
       {std::pair(0, "af1349b9f5f9a1a6a0404dea36dcc9499bcb25c9adc112b7cc9a93cae41f3262"),
        {1025, "d00278ae47eb27b34faecf67b4fe263f82d5412916c1ffd97c8cb7fb814b8444"},
        {7169, "a003fc7a51754a9b3c7fae0367ab3d782dccf28855a03d435f8cfe74605e7817"},
        {8192, "aae792484c8efe4f19e2ca7d371d8c467ffb10748d8a5a1ae579948f718a2a63"},
        {8193, "bab6c09cb8ce8cf459261398d2e7aef35700bf488116ceb94a36d0f5f1b7bc3b"},
        {31744, "62b6960e1a44bcc1eb1a611a8d6235b6b4b78f32e7abc4fb4c6cdcce94895c47"},
        {102400, "bc3e3d41a1146b069abffad3c0d44860cf664390afce4d9661f7902e7943e085"}}) {
    std::string input(length, '\0');
    for (int i = 0; i < length; ++i) input[i] = static_cast<char>(i % 251);
    for (const int piece : {1, 63, 64, 1024, 1 << 20}) {
      Blake3 hasher;
      for (int at = 0; at < length; at += piece) hasher.Add(std::string_view(input).substr(at, piece));
      EXPECT_EQ(hasher.Finish(), hash) << length << " bytes, " << piece << " at a time";
    }
  }
}

// From FIPS 180-2, appendix B.
TEST(Sha256, GivesThePublishedHashes) {
  EXPECT_EQ(DigestOf("abc"), "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
  EXPECT_EQ(DigestOf(std::string(1'000'000, 'a')),
            "cdc76e5c9914fb9281a1c7e284d73e67f1809a48a497200e046d39ccc7112cd0");
}

}  // namespace
}  // namespace kiln
