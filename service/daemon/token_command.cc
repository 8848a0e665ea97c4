#include "service/daemon/token_command.h"

#include "base/digest.h"
#include "formats/document/json_writer.h"
#include "service/cli/daemon_flags.h"
#include "service/cli/table.h"
#include "service/client/connection.h"
#include "service/daemon/storage.h"
#include "service/messages.h"
#include "service/process/console.h"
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
  as_json ? Print("{}", JsonValue::Object({{"tokens", std::move(tokens)}}).Text()) : PrintTable(rows);
}

class TokenAction {
 public:
  std::vector<Flag> Flags() {
    std::vector<Flag> flags = {{"ACTION", "", "One of create, list, revoke", &action_},
                               {"[NAME]", "", "Whose token it is", &name_},
                               {"--role", "ROLE", "client, worker or admin (default client)", &role_},
                               {"--json", "", "Print the result as JSON", &as_json_}};
    storage_.AddDatabaseFlags(flags);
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
    KILN_RETURN_IF_ERROR(Open());
    if (action_ == "list") {
      KILN_ASSIGN_OR_RETURN(const v1::ListTokensResponse list, List());
      PrintTokens(list, as_json_);
      PrintNote("listed from {}\n", Database());
      return absl::OkStatus();
    }
    KILN_RETURN_IF_ERROR(action_ == "create" ? Create()
                         : store_            ? RevokeToken(*store_, request_.name())
                                             : connection_->RevokeToken(request_.name()));
    PrintNote("{}d the token \"{}\" in {}\n", action_, request_.name(), Database());
    return absl::OkStatus();
  }

  absl::Status Open() {
    if (daemon_.is_named() && !storage_.names_database()) {
      connection_.emplace(daemon_.options(), /*patience=*/std::chrono::seconds(0));
      return absl::OkStatus();
    }
    if (std::error_code error; action_ != "create" && !storage_.is_shared() &&
                               !std::filesystem::exists(storage_.data() / "kiln.db", error)) {
      return absl::NotFoundError("there is no database in " + storage_.data().native() +
                                 "; name the daemon's folder with --data");
    }
    KILN_ASSIGN_OR_RETURN(store_, storage_.OpenStore());
    return absl::OkStatus();
  }

  std::string Database() const {
    return Printable(store_ ? storage_.DescribeDatabase()
                            : "the database of the daemon at " + connection_->address());
  }

  absl::StatusOr<v1::ListTokensResponse> List() {
    return store_ ? ListTokens(*store_) : connection_->ListTokens();
  }

  // The secret is printed before it is stored. A first token that nobody has seen would lock everyone out.
  absl::Status Create() {
    KILN_RETURN_IF_ERROR(ValidateNewToken(request_));
    KILN_ASSIGN_OR_RETURN(const v1::ListTokensResponse list, List());
    if (!list.takes_digests())
      return absl::InternalError("the daemon is older than this program; upgrade it first");
    for (const v1::Token& token : list.tokens()) {
      if (token.name() == request_.name() && token.revoked_unix_ms() == 0)
        return TokenNameIsTaken(token.name());
    }
    const std::string secret = NewSecret();
    Print("{}", as_json_ ? JsonValue::Object({{"name", name_}, {"role", role_}, {"token", secret}}).Text()
                         : secret + '\n');
    if (const absl::Status printed = FlushOutput(); !printed.ok())
      return absl::InternalError(MessageOf(printed) + "; no token was made");
    request_.set_secret_sha256(DigestOf(secret));
    return (store_ ? CreateToken(*store_, request_) : connection_->CreateToken(request_)).status();
  }

  StorageFlags storage_;
  DaemonFlags daemon_;
  std::string action_;
  std::string name_;
  std::string role_ = "client";
  bool as_json_ = false;
  v1::CreateTokenRequest request_;
  // One of these two is set.
  std::unique_ptr<Store> store_;
  std::optional<Connection> connection_;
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
