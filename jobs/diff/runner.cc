// Compares the pairs in batches, and then gathers what was found into a page and a verdict.
#include <fmt/core.h>

#include "base/text.h"
#include "formats/references.h"
#include "jobs/diff/frame_reader.h"
#include "jobs/diff/sides.h"
#include "jobs/diff/steps.h"
#include "jobs/kit/handover.h"

namespace kiln::diff {
namespace {

using Job = v1::DiffJob;
using Task = v1::DiffTask;

// A task ends with the pair that reaches either of these.
constexpr int kFilesPerTask = 128;
constexpr uint64_t kBytesPerTask = 6 << 20;

uint64_t BytesOf(const Pair& pair, const InputTree& inputs) {
  uint64_t bytes = 0;
  for (const Pair& file : FilesOf(pair)) {
    for (const std::string& path : file.captured()) bytes += inputs.SizeOf(path);
  }
  return bytes;
}

void AddComparing(const Task& spec, v1::Plan& plan) {
  v1::PlannedTask& task = AddTask(spec.pairs(0).name().empty() ? "sprite" : spec.pairs(0).name(), spec, plan);
  for (const Pair& pair : spec.pairs()) {
    for (const Pair& file : FilesOf(pair)) {
      task.mutable_inputs()->MergeFrom(file.accepted());
      task.mutable_inputs()->MergeFrom(file.captured());
      if (spec.job().update()) plan.mutable_replaceable_inputs()->MergeFrom(file.accepted());
    }
  }
}

// Adds a task that reads the findings of the plan's first `comparing` tasks.
void AddGathering(const char* name, const Task& spec, int comparing, v1::Plan& plan) {
  v1::PlannedTask& task = AddTask(name, spec, plan);
  for (int i = 0; i < comparing; ++i) AddHandover(i, task);
}

absl::Status DecodeAll(FrameReader& reader) {
  while (true) {
    KILN_ASSIGN_OR_RETURN(const bool has_frame, reader.Next());
    if (!has_frame) return absl::OkStatus();
    for (size_t layer = reader.LayerNames().size(); layer-- > 0;)
      KILN_RETURN_IF_ERROR(reader.TakeLayer(layer).status());
  }
}

// Reports a capture that does not decode, so that it never takes the place of a good file.
void CheckCapture(const Pair& pair, const InputTree& inputs, Problems& problems) {
  if (pair.captured().empty() || !HasFrames(pair.captured(0))) return;
  FrameReader reader({pair.captured().begin(), pair.captured().end()}, inputs);
  if (const absl::Status read = DecodeAll(reader); !read.ok())
    problems.Error("bad-capture", {reader.file()}, Printable("it was not accepted: " + MessageOf(read)));
}

absl::Status Accept(const Pair& pair, const InputTree& inputs, Problems& problems, OutputTree& outputs) {
  CheckCapture(pair, inputs, problems);
  for (int i = 0; i < pair.captured_size(); ++i) {
    const std::optional<std::string> bytes = inputs.Read(pair.captured(i), problems);
    if (bytes) KILN_RETURN_IF_ERROR(outputs.Write(JoinPath(kUpdateFolder, pair.updates(i)), *bytes));
  }
  if (!pair.captured().empty()) return absl::OkStatus();
  // The API allows no wildcard in the name of a file to remove.
  HasWildcards(pair.name())
      ? problems.Warning("bad-name", {pair.accepted(0)}, "it has * or ? in its name, so remove it by hand")
      : outputs.Remove(JoinPath(kUpdateFolder, pair.name()));
  return absl::OkStatus();
}

absl::Status CompareAll(const Task& task, const InputTree& inputs, Context& context, OutputTree& outputs) {
  v1::DiffFindings found;
  for (int i = 0; i < task.pairs_size(); ++i) {
    const Pair& pair = task.pairs(i);
    const auto keep_alive = [&] { return context.Advance(Fraction(i, task.pairs_size())); };
    KILN_RETURN_IF_ERROR(keep_alive());
    std::vector<Finding> findings(1);
    if (pair.files().empty()) {
      KILN_ASSIGN_OR_RETURN(findings[0], Compare(task.job(), pair, inputs, keep_alive, outputs));
    } else {
      KILN_ASSIGN_OR_RETURN(findings, CompareSprites(task.job(), pair, inputs, keep_alive, outputs));
    }
    found.mutable_findings()->Add(findings.begin(), findings.end());
    if (!task.job().update() || findings[0].kind() == Finding::KIND_ALIKE) continue;
    if (!findings[0].damage().empty())
      context.problems().Error("bad-capture", {findings[0].file()},
                               "it was not accepted: " + findings[0].damage());
    // A sprite is accepted whole, since all its clips share one frame.
    for (const Pair& file : FilesOf(pair)) {
      KILN_RETURN_IF_ERROR(keep_alive());
      if (!IsIdentical(file, inputs)) KILN_RETURN_IF_ERROR(Accept(file, inputs, context.problems(), outputs));
    }
  }
  return outputs.Write(JoinPath(kHandoverFolder, std::to_string(task.pairs(0).number())),
                       found.SerializeAsString());
}

// A library's contact sheet changes with its sprites, and is then no finding of its own.
void DropContactSheets(std::vector<Finding>& findings) {
  std::set<std::string> sheets;
  for (const Finding& finding : findings) {
    if (finding.has_sprite()) sheets.insert(JoinPath(FolderOf(finding.sprite()), "contact_sheet.png"));
  }
  std::erase_if(findings, [&](const Finding& finding) {
    return finding.kind() == Finding::KIND_DIFFERENT && sheets.contains(finding.name());
  });
}

std::vector<Finding> Gather(const InputTree& inputs, Problems& problems) {
  std::vector<Finding> findings;
  for (const std::string& file : inputs.FilesBelow("")) {
    v1::DiffFindings found;
    found.ParseFromString(inputs.Read(file, problems).value_or(""));
    findings.insert(findings.end(), found.findings().begin(), found.findings().end());
  }
  std::ranges::stable_sort(findings, {}, &Finding::number);
  DropContactSheets(findings);
  return findings;
}

void ReportVerdict(const Task& task, const std::vector<Finding>& findings, Context& context) {
  constexpr std::array kStats = {"compared", "different", "missing", "extra"};
  constexpr std::array<ProblemCode, 3> kCodes = {"differs", "missing-capture", "extra-capture"};
  constexpr std::array kActions = {"", "updated", "removed", "added"};
  for (const char* stat : kStats) context.Count(stat, 0);
  context.Count(kStats[0], task.identical() + static_cast<double>(findings.size()));
  for (const Finding& finding : findings) {
    if (finding.kind() == Finding::KIND_ALIKE) continue;
    context.Count(kStats[finding.kind()], 1);
    task.job().update()
        ? context.Print(fmt::format("{} {}", kActions[finding.kind()], finding.name()) +
                        (finding.has_sprite() && !finding.where().empty() ? ", " + finding.where() : ""))
        : context.problems().Error(kCodes[finding.kind() - 1], {finding.file(), finding.where()},
                                   finding.message());
  }
  context.Print(Tally(task, findings));
}

// Lists the files that each sprite of --sources is baked from, as the user would name them.
void AddSources(const Job& job, const InputTree& inputs, Problems& problems, Task& page) {
  const Validator* validator = FindClaim(job.sources(), inputs).validator;
  if (!inputs.Read(job.sources(), problems)) return;
  if (validator == nullptr || validator->list_usages == nullptr)
    return problems.Error("unknown-format", {job.sources()}, "--sources takes a bake.json, and this is none");
  const Path shown = Path(job.sources_label().empty() ? job.sources() : job.sources_label()).parent_path();
  for (Usage& usage : validator->list_usages(job.sources(), inputs)) {
    usage.other_files.push_back(usage.model);
    for (const std::string& file : usage.other_files) {
      Task::Source& source = *page.add_sources();
      source.set_sprite(usage.sprite);
      source.set_file((shown / (Path("/") / file).lexically_relative(Path("/") / FolderOf(job.sources())))
                          .lexically_normal());
    }
  }
}

absl::Status PlanJob(const Job& job, const InputTree& inputs, Context& context, v1::Plan& plan) {
  Task last;
  *last.mutable_job() = job;
  if (job.accepted_label().empty()) last.mutable_job()->set_accepted_label(job.accepted());
  if (job.captured_label().empty()) last.mutable_job()->set_captured_label(job.captured());
  Task batch = last;
  int number = 0;
  int files = 0;
  uint64_t bytes = 0;
  for (Pair& pair : PairUp(job, inputs, context.problems())) {
    pair.set_number(++number);
    const bool is_identical = IsIdentical(pair, inputs);
    last.set_identical(last.identical() + (is_identical ? 1 : 0));
    if (is_identical) continue;
    files += pair.accepted_size() + pair.captured_size() + 2 * pair.files_size();
    bytes += BytesOf(pair, inputs);
    for (Pair& file : *pair.mutable_files()) file.set_number(++number);
    *batch.add_pairs() = std::move(pair);
    if (files < kFilesPerTask && bytes < kBytesPerTask) continue;
    AddComparing(batch, plan);
    batch.clear_pairs();
    files = 0;
    bytes = 0;
  }
  if (!batch.pairs().empty()) AddComparing(batch, plan);
  const int comparing = plan.tasks_size();
  last.set_step(Task::STEP_PAGE);
  if (job.page()) {
    Task page = last;
    if (!job.sources().empty()) AddSources(job, inputs, context.problems(), page);
    AddGathering("index.html", page, comparing, plan);
    for (v1::PlannedTask& task : *plan.mutable_tasks()) AddToFileSet(task, "diff", kPicturesFolder);
  }
  last.set_step(Task::STEP_VERDICT);
  AddGathering("verdict", last, comparing, plan);
  return absl::OkStatus();
}

absl::Status RunTask(const Task& task, const InputTree& inputs, Context& context, OutputTree& outputs) {
  if (task.step() == Task::STEP_COMPARE) return CompareAll(task, inputs, context, outputs);
  const std::vector<Finding> findings = Gather(inputs, context.problems());
  if (task.step() == Task::STEP_PAGE) {
    KILN_RETURN_IF_ERROR(outputs.Write("summary.md", SummaryOf(task, findings)));
    return outputs.Write("index.html", PageOf(task, findings));
  }
  ReportVerdict(task, findings, context);
  return absl::OkStatus();
}

}  // namespace

std::unique_ptr<JobRunner> NewRunner() { return RunnerOf(PlanJob, RunTask); }

}  // namespace kiln::diff
