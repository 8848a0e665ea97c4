#include "service/store/aws_sources.h"

#include <absl/strings/ascii.h>
#include <absl/time/time.h>
#include <fmt/core.h>
#include <sys/mman.h>

#include <algorithm>
#include <regex>

#include "base/text.h"
#include "base/uri.h"
#include "formats/document/json.h"
#include "service/process/child.h"
#include "service/process/interrupts.h"
#include "service/process/machine.h"
#include "service/store/aws_profiles.h"

namespace kiln {
namespace {

using Grant = absl::StatusOr<AwsGrant>;

constexpr std::chrono::seconds kProcessTime{60};
constexpr int kMostChainedRoles = 8;

absl::Status Failure(const std::string& source, const std::string& why) {
  return absl::UnavailableError(fmt::format("{} gave no AWS credentials: {}", source, why));
}

// Builds a grant from the fields of an answer, which `field` looks up by name.
Grant GrantOf(const std::string& source, const std::function<std::string(const char*)>& field) {
  const std::string expiry = field("Expiration");
  // A process and STS call it SessionToken, and the other two Token.
  AwsGrant grant{{field("AccessKeyId"), field("SecretAccessKey"), field("SessionToken") + field("Token")},
                 ParseAwsTime(expiry)};
  if (grant.keys.id.empty() || grant.keys.secret.empty()) return Failure(source, "its answer lacks a key");
  if (!expiry.empty() && !grant.expiry) return Failure(source, "its Expiration is no ISO 8601 time");
  return grant;
}

Grant GrantOfJson(const std::string& source, const std::string& text) {
  Problems unquotable;
  const auto json = JsonDocument::Parse(text, source, unquotable);
  if (!json) return Failure(source, "its answer is not JSON");
  return GrantOf(source, [&](const char* name) { return std::string(json->root()[name].Text()); });
}

absl::StatusOr<std::string> BodyOf(const std::string& source, const AwsRequest& request) {
  absl::StatusOr<AwsResponse> response = SendToAws(request);
  if (!response.ok()) return Failure(source, MessageOf(response.status()));
  if (response->status == 200) return std::move(response->body);
  return Failure(
      source, fmt::format("status {} {}", response->status, Printable(XmlText(response->body, "Code"), 100)));
}

// Returns one line of text, without the line break that an editor or `echo` may have put after it.
absl::StatusOr<std::string> OneLine(const std::string& source, const absl::StatusOr<std::string>& text) {
  if (!text.ok()) return Failure(source, MessageOf(text.status()));
  std::string line(absl::StripAsciiWhitespace(*text));
  if (line.find_first_of("\r\n") != std::string::npos) return Failure(source, "its token has several lines");
  return line;
}

std::optional<AwsGrant> FromVariables() {
  const AwsKeys keys{EnvironmentValue("AWS_ACCESS_KEY_ID"), EnvironmentValue("AWS_SECRET_ACCESS_KEY"),
                     EnvironmentValue("AWS_SESSION_TOKEN")};
  return keys.id.empty() ? std::nullopt : std::optional(AwsGrant{keys});
}

std::optional<AwsGrant> FromKeysOf(const AwsProfile& profile) {
  const AwsKeys keys{profile["aws_access_key_id"], profile["aws_secret_access_key"],
                     profile["aws_session_token"]};
  return keys.id.empty() ? std::nullopt : std::optional(AwsGrant{keys});
}

class Sources {
 public:
  Sources(AwsProfile profile, std::stop_token stop) : profile_(std::move(profile)), stop_(std::move(stop)) {}

  // Returns nothing unless the variables or the profile name a source.
  std::optional<Grant> FromSettings() const {
    if (const std::optional<AwsGrant> grant = FromVariables()) return *grant;
    if (const std::string file = EnvironmentValue("AWS_WEB_IDENTITY_TOKEN_FILE");
        !file.empty() && !AssumesRole(profile_)) {
      return FromWebIdentity(
          {.settings = {{"web_identity_token_file", file},
                        {"role_arn", EnvironmentValue("AWS_ROLE_ARN")},
                        {"role_session_name", EnvironmentValue("AWS_ROLE_SESSION_NAME")}}});
    }
    return FromProfile(profile_, /*depth=*/0);
  }

  Grant FromMachine() const {
    if (!ContainerUrl().empty()) return FromContainer();
    Grant grant = FromInstance();
    if (grant.ok()) return grant;
    return absl::UnavailableError("no variable, profile or container has AWS credentials, and " +
                                  MessageOf(grant.status()));
  }

 private:
  static bool AssumesRole(const AwsProfile& profile) {
    return !profile["role_arn"].empty() && profile["web_identity_token_file"].empty();
  }

  // Returns nothing if the profile has no say in credentials.
  // NOLINTNEXTLINE(misc-no-recursion): a chain of roles ends at kMostChainedRoles.
  std::optional<Grant> FromProfile(const AwsProfile& profile, int depth) const {
    const std::string source = fmt::format(R"(the profile "{}")", profile.name);
    const std::optional<AwsGrant> own = FromKeysOf(profile);
    // A profile that is its own source has both a role and keys.
    if (own && (depth > 0 || profile["role_arn"].empty())) return *own;
    if (!profile["web_identity_token_file"].empty()) return FromWebIdentity(profile);
    if (AssumesRole(profile)) {
      if (depth == kMostChainedRoles) return Failure(source, "its source_profile leads round in a circle");
      const Grant base = BaseOf(profile, source, depth);
      return base.ok() ? AskSts("AssumeRole", profile, "", base->keys) : base;
    }
    if (!profile["credential_process"].empty()) return FromProcess(profile["credential_process"]);
    if (profile["sso_session"].empty() && profile["sso_start_url"].empty()) return std::nullopt;
    return Failure(source,
                   "Kiln does not sign in to IAM Identity Center; name it in another profile's "
                   "credential_process = aws configure export-credentials --profile NAME");
  }

  // Returns the credentials with which a profile's role is assumed.
  // NOLINTNEXTLINE(misc-no-recursion): a chain of roles ends at kMostChainedRoles.
  Grant BaseOf(const AwsProfile& profile, const std::string& source, int depth) const {
    if (!profile["mfa_serial"].empty()) return Failure(source, "a daemon has nobody to ask for an MFA code");
    const std::string named = AsciiLower(profile["credential_source"]);
    if (named == "ec2instancemetadata") return FromInstance();
    if (named == "ecscontainer") return FromContainer();
    std::optional<Grant> base;
    if (const std::optional<AwsGrant> grant = FromVariables(); grant && named == "environment") base = *grant;
    if (!profile["source_profile"].empty()) {
      KILN_ASSIGN_OR_RETURN(const AwsProfile other, ReadAwsProfile(profile["source_profile"]));
      base = FromProfile(other, depth + 1);
    }
    return base.value_or(
        Failure(source, "its role needs a source_profile or a credential_source that has some"));
  }

  Grant FromWebIdentity(const AwsProfile& profile) const {
    if (profile["role_arn"].empty())
      return Failure("the web identity", "it needs a role, as in AWS_ROLE_ARN");
    KILN_ASSIGN_OR_RETURN(const std::string token,
                          OneLine("the web identity", ReadFile(profile["web_identity_token_file"])));
    return AskSts("AssumeRoleWithWebIdentity", profile, "&WebIdentityToken=" + PercentEncode(token),
                  std::nullopt);
  }

  Grant AskSts(const char* action, const AwsProfile& role, const std::string& more,
               std::optional<AwsKeys> keys) const {
    const std::string session = role["role_session_name"].empty() ? "kiln" : role["role_session_name"];
    std::string form = fmt::format("Action={}&Version=2011-06-15&RoleArn={}&RoleSessionName={}{}", action,
                                   PercentEncode(role["role_arn"]), PercentEncode(session), more);
    for (const auto& [key, name] :
         {std::pair("external_id", "ExternalId"), {"duration_seconds", "DurationSeconds"}}) {
      if (!role[key].empty()) form += fmt::format("&{}={}", name, PercentEncode(role[key]));
    }
    const std::string region = AwsRegionOf(profile_);
    const std::string named = AwsEndpointOf(profile_, "AWS_ENDPOINT_URL_STS");
    const std::string source = "STS, asked for " + Printable(role["role_arn"]) + ',';
    KILN_ASSIGN_OR_RETURN(
        const std::string xml,
        BodyOf(source,
               {.method = "POST",
                .url = named.empty() ? fmt::format("https://sts.{}.{}/", region, AwsDomainOf(region)) : named,
                .headers = {"Content-Type: application/x-www-form-urlencoded"},
                .body = form,
                .keys = std::move(keys),
                .scope = region + ":sts",
                .ca_file = AwsCertificatesOf(profile_),
                .stop = stop_}));
    return GrantOf(source, [&](const char* name) { return XmlText(xml, name); });
  }

  Grant FromProcess(const std::string& command) const {
    constexpr const char* kSource = "the credential_process";
    // What it prints is secret, so it is kept in memory.
    const Descriptor output(memfd_create("credentials", MFD_CLOEXEC));
    KILN_ASSIGN_OR_RETURN(
        const std::unique_ptr<Child> child,
        Child::Start(
            {.program = "/bin/sh", .arguments = {"-c", command}, .descriptors = {{1, output.get()}}}));
    const auto deadline = std::chrono::steady_clock::now() + kProcessTime;
    std::optional<std::string> ending;
    while (!(ending = child->Poll())) {
      if (std::chrono::steady_clock::now() > deadline ||
          !SleepUnlessStopped(stop_, std::chrono::milliseconds(10)))
        return Failure(kSource, "it did not end in time");
    }
    if (child->exit_status() != 0) return Failure(kSource, "it " + *ending);
    KILN_ASSIGN_OR_RETURN(const std::string json, ReadFile(fmt::format("/proc/self/fd/{}", output.get())));
    return GrantOfJson(kSource, json);
  }

  static std::string ContainerUrl() {
    const std::string path = EnvironmentValue("AWS_CONTAINER_CREDENTIALS_RELATIVE_URI");
    return path.empty() ? EnvironmentValue("AWS_CONTAINER_CREDENTIALS_FULL_URI")
                        : "http://169.254.170.2" + path;
  }

  Grant FromContainer() const {
    constexpr const char* kSource = "the container's agent";
    // These are loopback and the agents of ECS and EKS. Any other host could be overheard.
    static const std::regex kSafe(
        R"(https://.+|http://(localhost|127(\.\d+){3}|169\.254\.170\.(2|23)|\[::1\]|\[fd00:ec2::23\])(:\d+)?(/.*)?)");
    AwsRequest request{.url = ContainerUrl(), .is_local = true, .stop = stop_};
    if (!std::regex_match(request.url, kSafe))
      return Failure(kSource, "its address must be HTTPS, or on this machine");
    const std::string file = EnvironmentValue("AWS_CONTAINER_AUTHORIZATION_TOKEN_FILE");
    KILN_ASSIGN_OR_RETURN(
        const std::string token,
        OneLine(kSource,
                file.empty() ? EnvironmentValue("AWS_CONTAINER_AUTHORIZATION_TOKEN") : ReadFile(file)));
    if (!token.empty()) request.headers = {"Authorization: " + token};
    KILN_ASSIGN_OR_RETURN(const std::string json, BodyOf(kSource, request));
    return GrantOfJson(kSource, json);
  }

  // It speaks only version 2 of the service, which every instance has.
  Grant FromInstance() const {
    constexpr const char* kSource = "the instance's metadata service";
    if (AsciiLower(EnvironmentValue("AWS_EC2_METADATA_DISABLED")) == "true")
      return Failure(kSource, "AWS_EC2_METADATA_DISABLED is set");
    std::string root = EnvironmentValue("AWS_EC2_METADATA_SERVICE_ENDPOINT");
    if (root.empty()) root = "http://169.254.169.254";
    if (!root.ends_with('/')) root += '/';
    AwsRequest request{"PUT", root + "latest/api/token", {"x-aws-ec2-metadata-token-ttl-seconds: 60"}};
    request.is_local = true;
    request.stop = stop_;
    KILN_ASSIGN_OR_RETURN(const std::string reply, BodyOf(kSource, request));
    KILN_ASSIGN_OR_RETURN(const std::string token, OneLine(kSource, reply));
    request.method = "GET";
    request.headers = {"x-aws-ec2-metadata-token: " + token};
    request.url = root + "latest/meta-data/iam/security-credentials/";
    KILN_ASSIGN_OR_RETURN(const std::string roles, BodyOf(kSource, request));
    request.url += roles.substr(0, roles.find('\n'));
    KILN_ASSIGN_OR_RETURN(const std::string json, BodyOf(kSource, request));
    return GrantOfJson(kSource, json);
  }

  AwsProfile profile_;
  std::stop_token stop_;
};

}  // namespace

absl::StatusOr<AwsGrant> FindAwsCredentials(const std::stop_token& stop, bool& has_settings) {
  KILN_ASSIGN_OR_RETURN(AwsProfile profile, ReadAwsProfile());
  const Sources sources(std::move(profile), stop);
  const std::optional<Grant> grant = sources.FromSettings();
  if (!grant && has_settings) return absl::UnavailableError("the profile that gave AWS credentials has gone");
  has_settings = grant.has_value();
  KILN_ASSIGN_OR_RETURN(AwsGrant found, grant ? *grant : sources.FromMachine());
  if (found.keys.secret.empty())
    return absl::UnavailableError("the AWS access key has no secret key beside it");
  return found;
}

std::optional<WallTime> ParseAwsTime(const std::string& text) {
  absl::Time time;
  return absl::ParseTime(absl::RFC3339_full, text, &time, nullptr) ? std::optional(absl::ToChronoTime(time))
                                                                   : std::nullopt;
}

}  // namespace kiln
