#include "service/store/aws_credentials.h"

#include <algorithm>

#include "service/process/log.h"

namespace kiln {
namespace {

// Keys are renewed this long before they expire. Those with no expiry are read again this often, as another
// program may rewrite their file.
constexpr std::chrono::minutes kRenewalLead{5};
// A source is never asked more often than this.
constexpr std::chrono::seconds kLeastPause{1};

WallTime WallNow() { return std::chrono::system_clock::now(); }

bool Holds(const absl::StatusOr<AwsGrant>& grant) {
  return grant.ok() && WallNow() < grant->expiry.value_or(WallTime::max());
}

// Keys that are nearly spent are asked for again halfway to their end.
WallTime RenewalOf(const absl::StatusOr<AwsGrant>& grant, WallTime now) {
  if (!grant.ok()) return now + kLeastPause;
  if (!grant->expiry) return now + kRenewalLead;
  return std::max({*grant->expiry - kRenewalLead, now + (*grant->expiry - now) / 2, now + kLeastPause});
}

}  // namespace

AwsCredentials::Held AwsCredentials::held() {
  const std::lock_guard lock(mutex_);
  return held_;
}

absl::StatusOr<AwsKeys> AwsCredentials::Get() {
  Held known = held();
  if (WallNow() >= known.renewal) {
    std::unique_lock turn(renewing_, std::try_to_lock);
    if (!turn && !Holds(known.grant)) turn.lock();
    known = held();
    if (turn && WallNow() >= known.renewal) {
      absl::StatusOr<AwsGrant> found = FindAwsCredentials(stop_, has_settings_);
      if (found.ok() || !Holds(known.grant)) {
        known.grant = std::move(found);
      } else {
        Log(LogLevel::kWarning, "the AWS credentials were not renewed: " + MessageOf(found.status()));
      }
      known.fetched = WallNow();
      known.renewal = RenewalOf(known.grant, known.fetched);
      const std::lock_guard lock(mutex_);
      held_ = known;
    }
  }
  KILN_RETURN_IF_ERROR(known.grant.status());
  return known.grant->keys;
}

void AwsCredentials::Distrust(const AwsKeys& keys) {
  const std::lock_guard lock(mutex_);
  if (held_.grant.ok() && held_.grant->keys == keys)
    held_.renewal = std::min(held_.renewal, held_.fetched + kLeastPause);
}

}  // namespace kiln
