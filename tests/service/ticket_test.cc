#include "service/daemon/ticket.h"

#include <gtest/gtest.h>

namespace kiln {
namespace {

using std::chrono::seconds;

constexpr Ticket::Time kExpiry{seconds(1'800'000'000)};

TEST(Ticket, IsSignedWithHmacSha256) {
  // From: printf job-1800000000-token | openssl dgst -sha256 -hmac secret
  EXPECT_EQ(Ticket::Issue("job", kExpiry, "token", "secret").Text(),
            "job-1800000000-4af214cc69de5b245bc8fe8fe1f860b2cdf780514c9b9daef942061bfcbffa8c");
}

TEST(Ticket, HoldsForOneJobTokenAndFarmUntilItExpires) {
  const std::string text = Ticket::Issue("job", kExpiry, "token", "secret").Text();
  const Ticket::Time before = kExpiry - seconds(1);
  EXPECT_TRUE(Ticket::Parse(text).IsValid(before, "token", "secret"));
  EXPECT_FALSE(Ticket::Parse(text).IsValid(kExpiry, "token", "secret"));
  EXPECT_FALSE(Ticket::Parse(text).IsValid(before, "other", "secret"));
  EXPECT_FALSE(Ticket::Parse(text).IsValid(before, "token", "other"));
  EXPECT_FALSE(Ticket::Parse("other" + text).IsValid(before, "token", "secret"));
  for (size_t length = 0; length < text.size(); ++length)
    EXPECT_FALSE(Ticket::Parse(text.substr(0, length)).IsValid(before, "token", "secret")) << length;
}

}  // namespace
}  // namespace kiln
