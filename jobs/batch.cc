#include "jobs/batch.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <ranges>

#include "base/files.h"
#include "base/numbered_name.h"
#include "base/text.h"
#include "base/tree_path.h"
#include "formats/document/json_values.h"
#include "formats/limits.h"
#include "jobs/kit/option_keys.h"
#include "kiln/v1/jobs.pb.h"

namespace kiln {
namespace {

// Returns the value of an option's key, which may also be spelled like its flag, with hyphens or underscores.
JsonNode ValueOf(const OptionField& option, const JsonNode& options) {
  const std::string hyphenated = option.flag().substr(2);
  std::string underscored = hyphenated;
  std::ranges::replace(underscored, '-', '_');
  for (const std::string_view key : options.Keys()) {
    if (key == hyphenated || key == underscored) return options[key];
  }
  return options[option.about().key()];
}

class BatchReader {
 public:
  BatchReader(std::vector<JsonNode> nodes, const std::vector<JobKind>& kinds)
      : nodes_(std::move(nodes)), kinds_(kinds), jobs_(nodes_.size()) {}

  std::vector<BatchJob> Read() {
    for (int i = 0; i < std::ssize(nodes_); ++i) ReadName(i);
    for (int i = 0; i < std::ssize(nodes_); ++i) ReadJob(nodes_[i], jobs_[i]);
    RefuseCycles();
    FindClashes();
    return std::move(jobs_);
  }

 private:
  void ReadName(int index) {
    const JsonNode& node = nodes_[index];
    BatchJob& job =
        jobs_[index] = {.name = std::string(node["name"].Required().Text()), .place = node.place()};
    if (!node["name"].IsText()) return;
    if (job.name.empty() || job.name == "each" || job.name.find_first_of("{}") != std::string::npos) {
      node["name"].Error("bad-value", R"(a name may not be empty or "each", or hold braces; choose another)");
    } else if (!numbers_.emplace(job.name, index).second) {
      node["name"].Error("bad-name",
                         fmt::format("another job is named \"{}\"; rename one", Printable(job.name, 100)));
    }
  }

  // Returns the index of the job with this name. If there is none, it reports an error and returns -1.
  int NumberOf(const std::string& name, const JsonNode& where) const {
    if (const auto found = numbers_.find(name); found != numbers_.end()) return found->second;
    const auto known = std::views::keys(numbers_);
    const std::vector<std::string_view> names(known.begin(), known.end());
    where.Error("unknown-job", fmt::format(R"(no job is named "{}"; the nearest is "{}")",
                                           Printable(name, 100), NearestName(name.substr(0, 100), names)));
    return -1;
  }

  // With no "out", a job that bakes sheets puts them where its --sheet says.
  static std::string_view FolderOfJob(const JsonNode& job) {
    const bool bakes_sheets = !job["out"] && job["options"].IsObject() && job["options"].Has("sheet");
    const JsonNode folder = bakes_sheets ? job["options"]["sheet"] : job["out"];
    return folder.IsText() ? folder.Text() : "";
  }

  // Replaces each {name} with that job's folder, and has `job` wait for it.
  std::string Expand(std::string text, const JsonNode& node, BatchJob& job) const {
    for (size_t open = text.find('{'), close = 0;
         open != std::string::npos && (close = text.find('}', open)) != std::string::npos;
         open = text.find('{', close)) {
      const std::string name = text.substr(open + 1, close - open - 1);
      if (name == "each" && !job.each)
        node.Error("bad-value", R"({each} is only for a job with "each": true; add that)");
      const int number = name == "each" ? -1 : NumberOf(name, node);
      if (number < 0) continue;
      const std::string_view folder = FolderOfJob(nodes_[number]);
      if (folder.empty() || folder.find('{') != std::string_view::npos) {
        node.Error(
            "bad-value",
            fmt::format(
                R"(the job "{}" has no one folder; give it a plain "out", or write the path and name it in "after")",
                name));
      }
      job.after.insert(number);
      text.replace(open, close + 1 - open, folder);
      close = open + folder.size();
    }
    return text;
  }

  std::string ExpandPath(const JsonNode& node, BatchJob& job) const {
    return WithForwardSlashes(Expand(std::string(ReadPath(node)), node, job));
  }

  void AddArguments(const OptionField& option, const TypedValue& value, BatchJob& job) const {
    if (value.text == "false" && option.is_switch()) return;
    job.arguments.push_back(option.flag());
    if (option.is_switch()) return;
    const std::string text = Expand(value.text, value.node, job);
    const size_t space = option.about().separator() == " " ? text.find(' ') : std::string::npos;
    job.arguments.push_back(text.substr(0, space));
    if (space != std::string::npos) job.arguments.push_back(text.substr(space + 1));
    if (option.is_output()) job.option_outputs.push_back(WithForwardSlashes(text));
    // A --root only allows references, so it is not an input.
    if (const std::string input = option.InputIn(text); !input.empty() && option.flag() != "--root")
      job.option_inputs.push_back({WithForwardSlashes(input), value.node.place()});
  }

  void ReadOptions(const Message& command, const JsonNode& node, BatchJob& job) const {
    for (const OptionField& option : OptionsOf(command)) {
      if (option.is_positional()) {
        job.takes_paths = option.about().role() != v1::Option::ROLE_NONE;
      } else if (option.flag() == "--out") {
        job.needs_out = option.about().required();
      } else if (!option.flag().empty()) {
        for (const TypedValue& value : ReadTypedValues(option, ValueOf(option, node)))
          AddArguments(option, value, job);
      }
    }
  }

  void ReadJob(const JsonNode& node, BatchJob& job) const {
    job.kind = node["kind"].Required().Text();
    job.each = node["each"].Bool(false);
    job.out = ExpandPath(node["out"], job);
    for (const JsonNode& input : OneOrMany(node["inputs"]))
      job.inputs.push_back({ExpandPath(input, job), input.place()});
    for (const JsonNode& name : OneOrMany(node["after"]))
      job.after.insert(NumberOf(std::string(name.Text()), name));
    job.after.erase(-1);
    const JsonNode options = node["options"];
    node.WarnOfUnreadKeys();
    const auto kind = std::ranges::find(kinds_, job.kind, &JobKind::name);
    if (kind == kinds_.end()) return RefuseKind(node["kind"]);
    ReadOptions(kind->new_command()->arguments(), options, job);
    ReadOptions(v1::CommonCommand(), options, job);
    for (const std::string_view key : options.Keys()) {
      if (key == "out" || key == "o")
        options[key].Warning("unknown-key",
                             R"(this option was ignored; put "out" beside "options", not within it)");
    }
    options.WarnOfUnreadKeys();
    if (job.each && job.inputs.empty())
      node["each"].Error("bad-value", "there are no inputs to run on; list them");
    const bool records = !FlagValue(job.arguments, "--record").empty();
    if (job.needs_out && job.out.empty() && !records) {
      node.Error("missing-value", R"(this job's files have nowhere to go; give it a folder, with "out")");
    }
    if (job.each && records && FlagValue(job.arguments, "--record").find(kEachMark) == std::string::npos) {
      node["each"].Error("bad-value", "every run would record the same file; put {each} in its name");
    }
  }

  void RefuseKind(const JsonNode& node) const {
    std::vector<std::string> names;
    names.reserve(kinds_.size());
    for (const JobKind& kind : kinds_) names.push_back(kind.name);
    if (node.IsText()) node.Error("bad-value", "this is not a kind of job; choose from " + JoinNames(names));
  }

  // Reports jobs that would write the same files, as far as the batch itself shows that.
  void FindClashes() const {
    std::map<std::vector<std::string>, std::string> writers;
    for (size_t i = 0; i < jobs_.size(); ++i) {
      const BatchJob& job = jobs_[i];
      const std::string recording = FlagValue(job.arguments, "--record");
      std::set<std::vector<std::string>> outputs;
      if (!recording.empty() && !job.each) outputs.insert({Path(recording).lexically_normal()});
      for (const BatchJob::Input& input : job.inputs) {
        if (!job.out.empty() && recording.empty())
          outputs.insert({job.kind, input.text, (Path(job.out) / "").lexically_normal(),
                          FlagValue(job.arguments, "--name")});
      }
      for (const std::vector<std::string>& output : outputs) {
        const auto [first, is_new] = writers.emplace(output, job.name);
        if (!is_new)
          nodes_[i].Error(
              "duplicate-output",
              fmt::format("this job would write over the files of \"{}\"; send one of them elsewhere",
                          first->second));
      }
    }
  }

  void RefuseCycles() const {
    std::set<int> waiting;
    for (int i = 0; i < std::ssize(jobs_); ++i) waiting.insert(i);
    const auto blocker_of = [&](int job) {
      return std::ranges::find_if(jobs_[job].after, [&](int other) { return waiting.contains(other); });
    };
    while (std::erase_if(waiting, [&](int job) { return blocker_of(job) == jobs_[job].after.end(); }) > 0) {
    }
    if (waiting.empty()) return;
    // Each job that is left waits for another of them, so a long enough walk ends within a cycle.
    int job = *waiting.begin();
    for (size_t step = 0; step < waiting.size(); ++step) job = *blocker_of(job);
    std::vector<std::string> circle = {jobs_[job].name};
    for (int next = *blocker_of(job); next != job; next = *blocker_of(next))
      circle.push_back(jobs_[next].name);
    nodes_[job].Error("job-cycle",
                      fmt::format("these jobs wait for each other, so none can start: {}; break the circle",
                                  JoinNames(circle, 8)));
  }

  const std::vector<JsonNode> nodes_;
  const std::vector<JobKind>& kinds_;
  std::vector<BatchJob> jobs_;
  std::map<std::string, int> numbers_;
};

}  // namespace

std::string FlagValue(const std::vector<std::string>& arguments, std::string_view flag) {
  const auto found = std::ranges::find(arguments, flag);
  return arguments.end() - found < 2 ? "" : WithForwardSlashes(*(found + 1));
}

std::vector<BatchJob::Input> PathsReadBy(const BatchJob& job) {
  std::vector<BatchJob::Input> paths = job.takes_paths ? job.inputs : std::vector<BatchJob::Input>();
  paths.insert(paths.end(), job.option_inputs.begin(), job.option_inputs.end());
  std::erase_if(paths,
                [](const BatchJob::Input& path) { return path.text.empty() || path.text.starts_with('/'); });
  for (BatchJob::Input& path : paths) path.text = AsGlob(path.text);
  return paths;
}

std::string AsGlob(std::string path) {
  for (size_t at = path.find(kEachMark); at != std::string::npos; at = path.find(kEachMark, at))
    path.replace(at, kEachMark.size(), "*");
  const std::optional<NumberedName> sequence = NumberedName::Parse(path);
  return sequence && HasEnding(path, {".png", ".exr"}) ? sequence->prefix + '*' + sequence->suffix : path;
}

std::vector<BatchJob> ReadBatch(const JsonNode& root, const std::vector<JobKind>& kinds) {
  std::vector<JsonNode> nodes = root["jobs"].Required().Elements();
  root.WarnOfUnreadKeys();
  if (std::ssize(nodes) <= limits::kBatchJobs) return BatchReader(std::move(nodes), kinds).Read();
  root["jobs"].Error("too-large",
                     fmt::format("a batch may list {} jobs; use globs, or split it", limits::kBatchJobs));
  return {};
}

}  // namespace kiln
