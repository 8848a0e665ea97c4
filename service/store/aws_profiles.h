// Reads the variables, and the `config` and `credentials` files, that AWS's own tools read.
#pragma once

#include <map>
#include <string>

#include "base/status.h"

namespace kiln {

// Returns the value of the first of those environment variables that is set, or "".
std::string FirstVariable(std::initializer_list<const char*> names);

// A profile's settings. A nested one is named after both its keys, as in "s3.addressing_style".
struct AwsProfile {
  std::string operator[](const std::string& key) const {
    return settings.contains(key) ? settings.at(key) : "";
  }

  std::string name;
  std::map<std::string, std::string> settings;
};

// Reads a profile from both files, of which `credentials` wins. With no name, it is that of AWS_PROFILE. Only
// the default profile need not exist.
absl::StatusOr<AwsProfile> ReadAwsProfile(const std::string& name = "");

// Returns the region that the variables or the profile name, or else AWS's first.
std::string AwsRegionOf(const AwsProfile& profile);

// Returns the endpoint that a service's own variable, the general one or the profile names, or "" for AWS's.
std::string AwsEndpointOf(const AwsProfile& profile, const char* variable);

// Returns the file of certificates that the variable or the profile names, or "" for the system's.
std::string AwsCertificatesOf(const AwsProfile& profile);

// Returns the domain of a region's endpoints.
inline const char* AwsDomainOf(const std::string& region) {
  return region.starts_with("cn-") ? "amazonaws.com.cn" : "amazonaws.com";
}

}  // namespace kiln
