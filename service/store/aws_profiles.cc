#include "service/store/aws_profiles.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include "base/files.h"
#include "base/text.h"
#include "formats/document/text_encoding.h"
#include "service/process/machine.h"

namespace kiln {
namespace {

std::string Stripped(const std::string& text) { return std::string(absl::StripAsciiWhitespace(text)); }

Path AwsFile(const char* variable, const char* name) {
  const std::string named = EnvironmentValue(variable);
  const Path home = EnvironmentValue("HOME");
  if (named.empty()) return home / ".aws" / name;
  return named.starts_with("~/") ? home / named.substr(2) : Path(named);
}

// Returns what is within the quotes that open the text, or else all that comes before any comment.
std::string Unquoted(const std::string& text) {
  if (text.find_first_of("#;") == 0) return "";
  const size_t end = text.find_first_of("\"'") == 0 ? text.find(text[0], 1) : std::string::npos;
  if (end != std::string::npos) return text.substr(1, end - 1);
  return Stripped(
      text.substr(0, std::min({text.find(" #"), text.find(" ;"), text.find("\t#"), text.find("\t;")})));
}

// Returns the profile that a heading such as `[profile "my farm"]` begins, or "" if it begins something else.
std::string ProfileOfHeading(const std::string& line, bool is_config) {
  std::string name = Stripped(line.substr(1, line.find(']') - 1));
  if (is_config && name != "default") name = name.starts_with("profile ") ? Stripped(name.substr(8)) : "";
  return Unquoted(name);
}

// Adds the file's settings to the profile, and returns whether the file has that profile. A message never
// quotes a line, which may hold a secret.
absl::StatusOr<bool> AddSettings(const Path& file, bool is_config, AwsProfile& profile) {
  if (std::error_code error; !std::filesystem::exists(file, error)) return false;
  KILN_ASSIGN_OR_RETURN(const std::string bytes, ReadFile(file));
  // A key that is pasted from a web page may bring a no-break space.
  const std::string text = absl::StrReplaceAll(WithLineFeeds(ToUtf8(bytes)), {{"\u00A0", " "}});
  bool is_found = false;
  bool is_within = false;
  std::string group;
  size_t group_indent = 0;
  int number = 0;
  for (const auto whole : absl::StrSplit(text, '\n')) {
    ++number;
    const std::string line = Stripped(std::string(whole));
    if (line.starts_with('[')) {
      is_within = ProfileOfHeading(line, is_config) == profile.name;
      is_found = is_found || is_within;
      group.clear();
    }
    if (!is_within || line.empty() || line.find_first_of("#;[") == 0) continue;
    const size_t mark = line.find_first_of("=:");
    KILN_RETURN_IF_ERROR(Require(mark != std::string::npos,
                                 fmt::format("{}: line {} is not like key = value", file.native(), number)));
    const std::string key = AsciiLower(Stripped(line.substr(0, mark)));
    const std::string rest = Stripped(line.substr(mark + 1));
    // A command's quotes and comments are left for the shell.
    const std::string value = key == "credential_process" ? rest : Unquoted(rest);
    const size_t indent = whole.find_first_not_of(" \t");
    if (indent <= group_indent) group.clear();
    profile.settings[group + key] = value;
    if (!value.empty() || !group.empty()) continue;
    group = key + '.';
    group_indent = indent;
  }
  return is_found;
}

}  // namespace

std::string FirstVariable(std::initializer_list<const char*> names) {
  for (const char* name : names) {
    if (std::string value = EnvironmentValue(name); !value.empty()) return value;
  }
  return "";
}

absl::StatusOr<AwsProfile> ReadAwsProfile(const std::string& name) {
  AwsProfile profile{name.empty() ? FirstVariable({"AWS_PROFILE", "AWS_DEFAULT_PROFILE"}) : name};
  if (profile.name.empty()) profile.name = "default";
  const Path config = AwsFile("AWS_CONFIG_FILE", "config");
  const Path credentials = AwsFile("AWS_SHARED_CREDENTIALS_FILE", "credentials");
  KILN_ASSIGN_OR_RETURN(const bool is_in_config, AddSettings(config, /*is_config=*/true, profile));
  KILN_ASSIGN_OR_RETURN(const bool is_in_credentials, AddSettings(credentials, /*is_config=*/false, profile));
  if (is_in_config || is_in_credentials || profile.name == "default") return profile;
  return absl::InvalidArgumentError(fmt::format(R"(the AWS profile "{}" is in neither {} nor {})",
                                                Printable(profile.name), config.native(),
                                                credentials.native()));
}

std::string AwsRegionOf(const AwsProfile& profile) {
  const std::string region = FirstVariable({"AWS_REGION", "AWS_DEFAULT_REGION"});
  return !region.empty() ? region : !profile["region"].empty() ? profile["region"] : "us-east-1";
}

std::string AwsEndpointOf(const AwsProfile& profile, const char* variable) {
  const std::string named = FirstVariable({variable, "AWS_ENDPOINT_URL"});
  return named.empty() ? profile["endpoint_url"] : named;
}

std::string AwsCertificatesOf(const AwsProfile& profile) {
  const std::string named = EnvironmentValue("AWS_CA_BUNDLE");
  return named.empty() ? profile["ca_bundle"] : named;
}

}  // namespace kiln
