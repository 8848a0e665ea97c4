// Loads a running daemon through its API, or its kind of database with no Kiln in the way, and prints figures
// as JSON. tests/bench/farm_bench.py runs it. Usage: farm-load bare FILE|URL, or farm-load measure|fill
// HOST:PORT
#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <deque>
#include <thread>

#include "base/digest.h"
#include "kiln/v1/check.pb.h"
#include "service/client/connection.h"
#include "service/messages.h"
#include "service/process/libraries.h"
#include "service/store/postgres.h"
#include "service/store/sqlite.h"

namespace kiln {
namespace {

using Clock = std::chrono::steady_clock;
using std::chrono::milliseconds;

constexpr int kTasks = 4000;
constexpr int kWorkers = 200;
constexpr int kFinishedJobs = 100'000;

void Must(const absl::Status& status) {
  if (status.ok()) return;
  fmt::print(stderr, "{}\n", status.ToString());
  _exit(1);
}

template <typename T>
T Must(absl::StatusOr<T> result) {
  Must(result.status());
  return *std::move(result);
}

double MsSince(Clock::time_point start) {
  return std::chrono::duration<double, std::milli>(Clock::now() - start).count();
}

// `time` returns one run's milliseconds. A pause between runs lets each start from rest.
double MedianMs(const std::function<double()>& time) {
  std::vector<double> times(101);
  for (double& each : times) {
    std::this_thread::sleep_for(milliseconds(5));
    each = time();
  }
  std::ranges::sort(times);
  return times[times.size() / 2];
}

double MedianMsOf(const std::function<void()>& step) {
  return MedianMs([&] {
    const Clock::time_point start = Clock::now();
    step();
    return MsSince(start);
  });
}

void InParallel(int threads, const std::function<void()>& work) {
  std::vector<std::jthread> running(threads);
  for (std::jthread& thread : running) thread = std::jthread(work);
}

// A claim and a finish are one durable statement each, from four clients on PostgreSQL and one on SQLite.
void MeasureBare(const std::string& where) {
  const bool is_postgres = where.starts_with("postgres");
  const auto open = [&]() -> std::unique_ptr<Database> {
    if (is_postgres) return Must(Postgres::Open(where));
    return Must(Sqlite::Open(where));
  };
  const std::unique_ptr<Database> database = open();
  Must(
      database->RunScript("DROP TABLE IF EXISTS bare; CREATE TABLE bare (id {key}, state BIGINT); CREATE "
                          "INDEX bare_ready ON bare (id) WHERE state = 0"));
  Must(database->InTransaction([&] {
    for (int i = 0; i < kTasks; ++i) Must(database->Run("INSERT INTO bare (state) VALUES (0)"));
    return absl::OkStatus();
  }));
  const Clock::time_point start = Clock::now();
  InParallel(is_postgres ? 4 : 1, [&] {
    const std::unique_ptr<Database> own = open();
    for (int64_t id = 1; id != 0;) {
      id = 0;
      Must(
          own->Run("UPDATE bare SET state = 1 WHERE id = (SELECT id FROM bare WHERE state = 0 ORDER BY id "
                   "LIMIT 1 {take}) RETURNING id",
                   {}, [&](const Database::Row& row) { id = row.Integer(0); }));
      Must(own->Run("UPDATE bare SET state = 2 WHERE id = ?", {id}));
    }
  });
  const double rate = 1000 * kTasks / MsSince(start);
  const double commit_ms = MedianMsOf([&] { Must(database->Run("INSERT INTO bare (state) VALUES (2)")); });
  fmt::print("{{\"rate\": {}, \"commit_ms\": {}}}\n", rate, commit_ms);
}

// Workers that each have their own connection, and do nothing but answer. A job's one path is its number of
// tasks, a space, and a word that makes it unlike any other.
class Farm {
 public:
  explicit Farm(const std::string& address)
      : client_({{address}}, std::chrono::seconds(5)), build_(Must(client_.GetServer()).build()) {
    for (int i = 0; i < kWorkers; ++i)
      workers_.emplace_back([this, address](const std::stop_token& stop) { Work(address, stop); });
    while (Must(client_.ListWorkers()).workers_size() < kWorkers)
      std::this_thread::sleep_for(milliseconds(100));
  }

  Connection& client() { return client_; }
  Clock::time_point last_start() const { return last_start_; }

  v1::Job Submit(int tasks, const std::string& word) {
    v1::CheckJob spec;
    spec.add_paths(fmt::format("{} {}", tasks, word));
    v1::SubmitJobRequest request;
    request.mutable_spec()->PackFrom(spec);
    return Must(client_.SubmitJob(request));
  }

  void Run(int tasks, const std::string& word = RandomHex(16)) {
    const v1::Job job = Must(client_.WatchJob(Submit(tasks, word).id(), [](const v1::Job&) {}));
    Must(Require(job.state() == v1::JOB_STATE_SUCCEEDED && job.tasks().succeeded() == tasks &&
                     job.tasks().cached() == 0,
                 job.DebugString()));
  }

 private:
  void Work(const std::string& address, const std::stop_token& stop) {
    Connection daemon({{address}}, std::chrono::seconds(5));
    v1::ClaimTaskRequest claim;
    claim.mutable_worker()->set_id(RandomHex(12));
    claim.mutable_worker()->set_build(build_);
    claim.mutable_worker()->add_devices("");
    while (!stop.stop_requested()) {
      const v1::ClaimTaskResponse claimed = daemon.ClaimTask(claim, stop).value_or(v1::ClaimTaskResponse());
      if (!claimed.has_assignment()) continue;
      last_start_ = Clock::now();
      v1::FinishTaskRequest report;
      *report.mutable_lease() = claimed.assignment().lease();
      v1::TaskResult& result = *report.mutable_result();
      result.set_outcome(v1::TaskResult::OUTCOME_SUCCEEDED);
      result.mutable_fingerprint()->set_build(build_);
      if (v1::CheckJob job; claimed.assignment().task().spec().UnpackTo(&job)) {
        for (int i = std::stoi(job.paths(0)); i > 0; --i)
          result.mutable_plan()->add_tasks()->mutable_spec()->set_value(RandomHex(16));
      }
      Must(daemon.FinishTask(report));
    }
  }

  Connection client_;
  const std::string build_;
  std::atomic<Clock::time_point> last_start_;
  std::deque<std::jthread> workers_;
};

void Measure(const std::string& address) {
  Farm farm(address);
  const Clock::time_point start = Clock::now();
  farm.Run(kTasks);
  const double rate = 1000 * kTasks / MsSince(start);
  const double trip_ms = MedianMsOf([&] { Must(farm.client().GetServer()); });
  const double start_ms = MedianMs([&] {
    const Clock::time_point submitted = Clock::now();
    farm.Run(0);
    return std::chrono::duration<double, std::milli>(farm.last_start() - submitted).count();
  });
  const std::string word = RandomHex(16);
  farm.Run(1, word);
  const double hit_ms =
      MedianMsOf([&] { Must(Require(farm.Submit(1, word).cached(), "it was not cached")); });
  v1::ListJobsRequest failed;
  failed.set_state(v1::JOB_STATE_FAILED);
  const double list_ms = MedianMsOf([&] {
    Must(farm.client().ListJobs({}));
    Must(farm.client().ListJobs(failed));
  });
  fmt::print("{{\"rate\": {}, \"trip_ms\": {}, \"start_ms\": {}, \"hit_ms\": {}, \"list_ms\": {}}}\n", rate,
             trip_ms, start_ms, hit_ms, list_ms);
}

void Fill(const std::string& address) {
  Farm farm(address);
  const std::string word = RandomHex(16);
  farm.Run(1, word);
  std::atomic<int> made = 0;
  InParallel(4, [&] {
    while (made++ < kFinishedJobs) Must(Require(farm.Submit(1, word).cached(), "it was not cached"));
  });
  fmt::print("{{}}\n");
}

}  // namespace
}  // namespace kiln

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  kiln::ConfigureLibraries();
  const std::string_view mode = argv[1];
  (mode == "bare" ? kiln::MeasureBare : mode == "fill" ? kiln::Fill : kiln::Measure)(argv[2]);
}
