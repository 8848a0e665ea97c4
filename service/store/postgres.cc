#include "service/store/postgres.h"

#include <absl/strings/str_replace.h>
#include <fmt/core.h>
#include <libpq-fe.h>
#include <poll.h>

#include <array>
#include <bit>
#include <span>
#include <vector>

#include "base/text.h"

namespace kiln {
namespace {

using Result = std::unique_ptr<PGresult, decltype(&PQclear)>;

constexpr int kMostUnanswered = 1000;
constexpr int kText = 0;
constexpr int kBinary = 1;

// A daemon that is paused or cut off must not keep its locks. Every query has an index, and a plan that was
// made while a table was small must use it too.
constexpr const char* kSettings =
    "SET idle_in_transaction_session_timeout = '10s'; SET client_min_messages = error; "
    "SET default_transaction_isolation = 'read committed'; SET plan_cache_mode = force_generic_plan; "
    "SET enable_seqscan = off; SET enable_bitmapscan = off; SET enable_hashjoin = off; "
    "SET enable_mergejoin = off; SET jit = off";

class PostgresRow : public Database::Row {
 public:
  PostgresRow(const PGresult* result, int row) : result_(result), row_(row) {}

  int64_t Integer(int column) const override {
    uint64_t value = 0;
    for (const char byte : String(column)) value = value << 8 | static_cast<uint8_t>(byte);
    return static_cast<int64_t>(value);
  }

  double Real(int column) const override { return std::bit_cast<double>(Integer(column)); }

  std::string String(int column) const override {
    return {PQgetvalue(result_, row_, column), static_cast<size_t>(PQgetlength(result_, row_, column))};
  }

 private:
  const PGresult* result_;
  int row_;
};

// The arrays that libpq takes. Numbers go as text, which suits whatever type the server infers.
struct Parameters {
  explicit Parameters(std::span<const Database::Value> given) {
    numbers.reserve(given.size());
    for (const Database::Value& value : given) std::visit(*this, value);
  }

  void operator()(std::nullptr_t) { Add(nullptr, 0, kText); }
  void operator()(int64_t value) { Add(numbers.emplace_back(std::to_string(value)).c_str(), 0, kText); }
  void operator()(double value) { Add(numbers.emplace_back(fmt::format("{}", value)).c_str(), 0, kText); }
  void operator()(std::string_view text) { Add(text.empty() ? "" : text.data(), text.size(), kBinary); }
  void operator()(Database::Bytes bytes) { (*this)(bytes.content); }

  void Add(const char* value, size_t length, int format) {
    values.push_back(value);
    lengths.push_back(static_cast<int>(length));
    formats.push_back(format);
  }

  std::vector<std::string> numbers;
  std::vector<const char*> values;
  std::vector<int> lengths;
  std::vector<int> formats;
};

std::string FirstLine(std::string_view message) { return Printable(message.substr(0, message.find('\n'))); }

std::string InPostgresDialect(const std::string& sql) {
  const std::string respelt =
      absl::StrReplaceAll(sql, {{"{key}", "BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY"},
                                {"{bytes}", "BYTEA"},
                                {"{list}", "(SELECT json_array_elements_text(?::json))"},
                                {"{lock}", "FOR NO KEY UPDATE"},
                                {"{keep}", "FOR KEY SHARE"},
                                {"{take}", "FOR UPDATE SKIP LOCKED"}});
  std::string numbered;
  int count = 0;
  for (const char letter : respelt)
    numbered += letter == '?' ? fmt::format("${}", ++count) : std::string(1, letter);
  return numbered;
}

}  // namespace

absl::StatusOr<std::unique_ptr<Postgres>> Postgres::Open(const std::string& url) {
  PQconninfoOption* parsed = PQconninfoParse(url.c_str(), nullptr);
  PQconninfoFree(parsed);
  // A bare @ in a password would put the rest of it in the host's name, and so in the error.
  if (parsed == nullptr || (url.starts_with("postgres") && url.find('@') != url.rfind('@'))) {
    return absl::InvalidArgumentError(
        "the database's address is not like postgresql://user@host/name; percent-encode any punctuation in "
        "its parts");
  }
  // The address comes last, so that it can override the others.
  const std::array<const char*, 7> keys = {"connect_timeout",
                                           "keepalives_idle",
                                           "keepalives_interval",
                                           "tcp_user_timeout",
                                           "fallback_application_name",
                                           "dbname",
                                           nullptr};
  const std::array<const char*, 7> values = {"5", "5", "1", "10000", "kiln", url.c_str(), nullptr};
  std::unique_ptr<Postgres> database(
      new Postgres(PQconnectdbParams(keys.data(), values.data(), /*expand_dbname=*/1)));
  if (PQstatus(database->connection_) != CONNECTION_OK) return database->Fail(nullptr);
  PQsetNoticeProcessor(
      database->connection_, [](void*, const char*) {}, nullptr);
  KILN_RETURN_IF_ERROR(database->RunScript(kSettings));
  return database;
}

Postgres::~Postgres() { PQfinish(connection_); }

absl::Status Postgres::Fail(const PGresult* result) {
  const char* field = PQresultErrorField(result, PG_DIAG_SQLSTATE);
  const std::string_view state = field != nullptr ? field : "08";
  const std::string message = "PostgreSQL: " + FirstLine(field != nullptr ? PQresultErrorMessage(result)
                                                                          : PQerrorMessage(connection_));
  // These states may pass: a lost connection, a standby or a timeout, a deadlock, a lack of resources, a
  // shutdown, and a race to insert.
  bool may_pass = false;
  for (const char* kind : {"08", "25", "40", "53", "57", "23505"})
    may_pass = may_pass || state.starts_with(kind);
  failure_ = state == "53100" ? absl::ResourceExhaustedError(message)
             : may_pass       ? absl::UnavailableError(message)
                              : absl::InternalError(message);
  PQfinish(std::exchange(connection_, nullptr));
  return failure_;
}

bool Postgres::Send(const std::string& sql, Values values) {
  const auto [statement, is_new] = statements_.try_emplace(sql, std::to_string(statements_.size()));
  const char* name = statement->second.c_str();
  const Parameters parameters(std::span(values.begin(), values.size()));
  unanswered_ += is_new ? 2 : 1;
  return PQenterPipelineMode(connection_) == 1 &&
         (!is_new || PQsendPrepare(connection_, name, InPostgresDialect(sql).c_str(), 0, nullptr) == 1) &&
         PQsendQueryPrepared(connection_, name, static_cast<int>(values.size()), parameters.values.data(),
                             parameters.lengths.data(), parameters.formats.data(), kBinary) == 1;
}

absl::Status Postgres::Receive(const OnRow& on_row) {
  if (PQpipelineSync(connection_) != 1) return Fail(nullptr);
  Result result(nullptr, PQclear);
  for (; unanswered_ > 0; --unanswered_) {
    result.reset(PQgetResult(connection_));
    const ExecStatusType status = PQresultStatus(result.get());
    if (status != PGRES_COMMAND_OK && status != PGRES_TUPLES_OK) return Fail(result.get());
    // Each statement's results end with a null one.
    PQclear(PQgetResult(connection_));
  }
  const Result end(PQgetResult(connection_), PQclear);
  if (PQresultStatus(end.get()) != PGRES_PIPELINE_SYNC) return Fail(end.get());
  for (int row = 0; on_row && row < PQntuples(result.get()); ++row) on_row(PostgresRow(result.get(), row));
  return absl::OkStatus();
}

absl::Status Postgres::Run(const std::string& sql, Values values, const OnRow& on_row) {
  KILN_RETURN_IF_ERROR(failure_);
  if (!Send(sql, values)) return Fail(nullptr);
  const bool can_wait = is_in_transaction_ && !on_row && unanswered_ < kMostUnanswered;
  return can_wait ? absl::OkStatus() : Receive(on_row);
}

absl::Status Postgres::RunScript(const std::string& sql) {
  KILN_RETURN_IF_ERROR(failure_);
  if (unanswered_ > 0) KILN_RETURN_IF_ERROR(Receive({}));
  PQexitPipelineMode(connection_);
  const Result result(PQexec(connection_, InPostgresDialect(sql).c_str()), PQclear);
  const ExecStatusType status = PQresultStatus(result.get());
  return status == PGRES_COMMAND_OK || status == PGRES_TUPLES_OK ? absl::OkStatus() : Fail(result.get());
}

absl::Status Postgres::InTransaction(const std::function<absl::Status()>& work) {
  is_in_transaction_ = true;
  absl::Status status = Run("BEGIN");
  if (status.ok()) status = work();
  is_in_transaction_ = false;
  const absl::Status ended = Run(status.ok() ? "COMMIT" : "ROLLBACK");
  return ended.ok() ? status : ended;
}

absl::StatusOr<std::string> Postgres::ServerProcess() {
  const Result result(PQexec(connection_, "SELECT pg_backend_pid()"), PQclear);
  if (PQntuples(result.get()) != 1) return Fail(result.get());
  return PQgetvalue(result.get(), 0, 0);
}

bool Postgres::AwaitNotification(int timeout_ms) {
  if (!is_open()) return false;
  pollfd socket = {PQsocket(connection_), POLLIN};
  poll(&socket, 1, timeout_ms);
  if (PQconsumeInput(connection_) != 1) return Fail(nullptr).ok();
  bool came = false;
  while (PGnotify* notification = PQnotifies(connection_)) {
    PQfreemem(notification);
    came = true;
  }
  return came;
}

}  // namespace kiln
