#include "jobs/kit/recording/parts.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/tree_path.h"
#include "formats/limits.h"
#include "formats/video/part_file.h"
#include "jobs/kit/recording/recorder.h"
#include "jobs/kit/spec_checks.h"
#include "kiln/v1/recording.pb.h"

namespace kiln {
namespace {

using google::protobuf::Message;

constexpr int kUsualPartFrames = 300;
constexpr int kMostParts = 256;
// These sizes are before compression. One worker must hold all parts to encode them, and each must be a blob.
constexpr int64_t kMostBytes = int64_t{64} << 30;
constexpr int64_t kMostPartBytes = int64_t{8} << 30;

// Returns the spec's Recording, which may lie at any depth but not within a list.
v1::Recording* FindRecording(Message& spec) {
  if (auto* recording = dynamic_cast<v1::Recording*>(&spec)) return recording;
  std::vector<const google::protobuf::FieldDescriptor*> fields;
  spec.GetReflection()->ListFields(spec, &fields);
  for (const auto* field : fields) {
    if (field->message_type() == nullptr || field->is_repeated()) continue;
    if (v1::Recording* found = FindRecording(*spec.GetReflection()->MutableMessage(&spec, field)))
      return found;
  }
  return nullptr;
}

// Returns all of the recording's frames if it is not to be split.
int FramesPerPart(const v1::Recording& recording, const RecordingSettings& settings, bool is_shared) {
  const int64_t frame_bytes = int64_t{sizeof(Rgba)} * settings.width * settings.height;
  const bool is_wanted = recording.has_part_seconds() ? recording.part_seconds() > 0
                                                      : is_shared && settings.frames > 2 * kUsualPartFrames;
  if (!is_wanted || (!settings.sequence && frame_bytes * settings.frames > kMostBytes))
    return settings.frames;
  const int64_t asked =
      recording.has_part_seconds() ? std::llround(recording.part_seconds() * settings.fps) : kUsualPartFrames;
  return static_cast<int>(std::max<int64_t>(std::min(asked, kMostPartBytes / frame_bytes),
                                            (settings.frames + kMostParts - 1) / kMostParts));
}

// Adds the task to the plan as it is, or else as its parts and a task that joins them.
void AddSplit(v1::PlannedTask task, bool is_shared, v1::Plan& plan) {
  const std::unique_ptr<Message> spec = UnpackSpec(task.spec());
  v1::Recording* recording = spec ? FindRecording(*spec) : nullptr;
  const auto settings = recording != nullptr ? SettingsOf(*recording) : absl::NotFoundError("");
  if (settings.ok() && settings->sequence) AddToFileSet(task, "frames " + settings->name);
  const int length = settings.ok() ? FramesPerPart(*recording, *settings, is_shared) : 0;
  if (!settings.ok() || length >= settings->frames ||
      plan.tasks_size() + kMostParts >= limits::kTasksPerJob) {
    *plan.add_tasks() = std::move(task);
    return;
  }
  v1::JoinTask join;
  *join.mutable_recording() = *recording;
  join.set_parts((settings->frames + length - 1) / length);
  v1::PlannedTask last;
  last.set_name(task.name());
  last.set_intermediate(task.intermediate());
  if (task.has_file_set()) *last.mutable_file_set() = task.file_set();
  last.mutable_spec()->PackFrom(join);
  for (int number = 0, first = plan.tasks_size(); number < join.parts(); ++number) {
    recording->mutable_part()->set_first_frame(number * length);
    recording->mutable_part()->set_frames(std::min(length, settings->frames - number * length));
    v1::PlannedTask& part = *plan.add_tasks() = task;
    part.set_name(fmt::format("{}, part {} of {}", task.name(), number + 1, join.parts()));
    part.set_first_part(first);
    part.mutable_spec()->PackFrom(*spec);
    AddHandover(first + number, last, std::to_string(number));
  }
  // The parts of a sequence write its files themselves.
  if (!settings->sequence) *plan.add_tasks() = std::move(last);
}

class JoinRunner : public JobRunner {
 public:
  JoinRunner() : JobRunner({}) {}

  bool Handles(const v1::Task& task) const override {
    return !task.planning() && task.spec().Is<v1::JoinTask>();
  }

  absl::Status Execute(const v1::Task& task, const InputTree& inputs, Context& context, v1::Plan& /*plan*/,
                       OutputTree& outputs) override {
    v1::JoinTask join;
    if (!task.spec().UnpackTo(&join)) return absl::InternalError("the task's spec is damaged");
    KILN_ASSIGN_OR_RETURN(RecordingSettings settings, SettingsOf(join.recording()));
    settings.folder = inputs.Read(JoinPath("0", kPartFolderFile), context.problems()).value_or("");
    int done = 0;
    const auto produce = [&](const FrameSink& sink) -> absl::Status {
      const auto pass_on = [&](Image picture) {
        KILN_RETURN_IF_ERROR(context.Advance(static_cast<double>(done++) / settings.frames));
        return sink({.tone_mapped = std::move(picture)});
      };
      for (int number = 0; number < join.parts(); ++number) {
        const std::optional<Descriptor> file =
            inputs.Open(JoinPath(std::to_string(number), kPartFramesFile), context.problems());
        if (!file) return absl::InternalError("a part of the recording is missing");
        KILN_RETURN_IF_ERROR(ReadPart(*file, {settings.width, settings.height}, pass_on));
      }
      return done == settings.frames ? absl::OkStatus()
                                     : absl::InternalError("the parts do not add up to the recording");
    };
    return RecordFrames(settings, produce, outputs);
  }
};

}  // namespace

void SplitRecordings(bool is_shared, v1::Plan& plan) {
  v1::Plan split;
  // For each task of the old plan, the index of the new task that gives its files.
  std::vector<int> moved_to;
  for (v1::PlannedTask& task : *plan.mutable_tasks()) {
    for (v1::Dependency& dependency : *task.mutable_dependencies()) {
      // A dependency on a later task is left for the queue to refuse.
      if (static_cast<size_t>(dependency.task()) >= moved_to.size()) dependency.set_task(-1);
      if (dependency.task() >= 0) dependency.set_task(moved_to[dependency.task()]);
    }
    AddSplit(std::move(task), is_shared, split);
    moved_to.push_back(split.tasks_size() - 1);
  }
  plan.mutable_tasks()->Swap(split.mutable_tasks());
}

std::unique_ptr<JobRunner> NewJoinRunner() { return std::make_unique<JoinRunner>(); }

}  // namespace kiln
