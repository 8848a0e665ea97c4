#include "service/daemon/token_command.h"

#include <fmt/core.h>

#include "jobs/media/json_writer.h"
#include "service/cli/daemon_flags.h"
#include "service/cli/table.h"
#include "service/client/connection.h"
#include "service/daemon/storage.h"
#include "service/messages.h"
#include "service/store/tokens.h"

namespace kiln {
namespace {

void PrintTokens(const v1::ListTokensResponse& list, bool as_json) {
  std::vector<std::vector<std::string>> rows = {{"NAME", "ROLE", "CREATED", "REVOKED"}};
  JsonValue tokens = JsonValue::Array();
  for (const v1::Token& token : list.tokens()) {
    rows.push_back({token.name(), NameOf(token.role()), LocalTime(token.created_unix_ms(), "%F %T"),
                    token.revoked_unix_ms() == 0 ? "" : LocalTime(token.revoked_unix_ms(), "%F %T")});
    tokens.Append(JsonValue::Object({{"name", token.name()},
                                     {"role", NameOf(token.role())},
                                     {"created_unix_ms", token.created_unix_ms()},
                                     {"revoked_unix_ms", token.revoked_unix_ms()}}));
  }
  as_json ? fmt::print("{}", JsonValue::Object({{"tokens", std::move(tokens)}}).Text()) : PrintTable(rows);
}

class TokenAction {
 public:
  std::vector<Flag> Flags() {
    std::vector<Flag> flags = {{"ACTION", "", "One of create, list, revoke", &action_},
                               {"[NAME]", "", "Whose token it is", &name_},
                               {"--role", "ROLE", "client, worker or admin (default client)", &role_},
                               {"--json", "", "Print the result as JSON", &as_json_}};
    for (Flag& flag : storage_.DatabaseFlags()) flags.push_back(std::move(flag));
    daemon_.AddTo(flags, "Ask a daemon, as an admin, and not the database (default: $KILN_SERVER)");
    return flags;
  }

  int Run() {
    if (const absl::Status usage = CheckFlags(); !usage.ok()) return ReportError(usage, kExitUsage);
    const absl::Status status = Act();
    return status.ok() ? kExitDone : ReportError(status, IsRefusal(status) ? kExitRefused : kExitFailed);
  }

 private:
  absl::Status CheckFlags() {
    KILN_RETURN_IF_ERROR(Require(action_ == "create" || action_ == "list" || action_ == "revoke",
                                 "the action must be create, list or revoke"));
    KILN_RETURN_IF_ERROR(Require(name_.empty() == (action_ == "list"),
                                 name_.empty() ? "give the token's name" : "list takes no name"));
    request_.set_name(Printable(name_));
    for (const v1::Role role : {v1::ROLE_CLIENT, v1::ROLE_WORKER, v1::ROLE_ADMIN}) {
      if (NameOf(role) == role_) request_.set_role(role);
    }
    KILN_RETURN_IF_ERROR(
        Require(request_.role() != v1::ROLE_UNSPECIFIED, "--role must be client, worker or admin"));
    return daemon_.Check();
  }

  absl::Status Act() {
    std::unique_ptr<Store> store;
    std::optional<Connection> daemon;
    if (daemon_.is_named() && !storage_.names_database()) {
      daemon.emplace(daemon_.options(), /*patience=*/std::chrono::seconds(0));
    } else if (std::error_code error; action_ != "create" && !storage_.is_shared() &&
                                      !std::filesystem::exists(storage_.data(), error)) {
      return absl::NotFoundError("there is no folder " + storage_.data().native() +
                                 "; name the daemon's with --data");
    } else {
      KILN_ASSIGN_OR_RETURN(store, storage_.OpenStore());
    }
    if (action_ == "revoke")
      return store ? RevokeToken(*store, request_.name()) : daemon->RevokeToken(request_.name());
    if (action_ == "list") {
      KILN_ASSIGN_OR_RETURN(const v1::ListTokensResponse list,
                            store ? ListTokens(*store) : daemon->ListTokens());
      PrintTokens(list, as_json_);
      return absl::OkStatus();
    }
    KILN_ASSIGN_OR_RETURN(const v1::CreateTokenResponse made,
                          store ? CreateToken(*store, request_) : daemon->CreateToken(request_));
    fmt::print("{}",
               as_json_
                   ? JsonValue::Object({{"name", name_}, {"role", role_}, {"token", made.secret()}}).Text()
                   : made.secret() + '\n');
    return absl::OkStatus();
  }

  StorageFlags storage_;
  DaemonFlags daemon_;
  std::string action_;
  std::string name_;
  std::string role_ = "client";
  bool as_json_ = false;
  v1::CreateTokenRequest request_;
};

}  // namespace

Command TokenCommand() {
  const auto action = std::make_shared<TokenAction>();
  return {"kiln token",
          "Creates, lists or revokes access tokens. A new token is printed once, and only its hash is kept.",
          "kiln token create ci --role client --data /var/lib/kiln", action->Flags(),
          [action] { return action->Run(); }};
}

}  // namespace kiln
