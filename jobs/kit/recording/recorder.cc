#include "jobs/kit/recording/recorder.h"

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

#include "base/tree_path.h"
#include "formats/picture/picture.h"
#include "image/resample.h"
#include "jobs/kit/job.h"
#include "jobs/kit/recording/encoder.h"
#include "jobs/kit/recording/part_file.h"
#include "kiln/v1/recording.pb.h"

namespace kiln {
namespace {

constexpr const char* kSoftware = "Kiln frame";

// A PNG or EXR for each frame.
class PictureEncoder : public Encoder {
 public:
  PictureEncoder(const RecordingSettings& settings, OutputTree& outputs)
      : settings_(settings), outputs_(outputs), count_(settings.part_start) {}

  absl::Status Add(const Frame& frame) override {
    KILN_ASSIGN_OR_RETURN(
        const std::string bytes,
        settings_.form == Form::kExr
            ? EncodeExr(
                  Enlarged(frame.developed.cells.empty() ? frame.texels : FrameOf(frame.developed).texels,
                           settings_.zoom),
                  settings_.transparent, kSoftware)
            : EncodePng(Enlarged(Develop(frame), settings_.zoom),
                        {.opaque = !settings_.transparent, .software = kSoftware}));
    const std::string name = settings_.sequence ? settings_.sequence->At(count_++) : settings_.name;
    return outputs_.Write(JoinPath(settings_.folder, name), bytes);
  }

  absl::Status Finish() override { return absl::OkStatus(); }

 private:
  const RecordingSettings& settings_;
  OutputTree& outputs_;
  int count_;
};

absl::StatusOr<std::unique_ptr<Encoder>> NewEncoder(const RecordingSettings& settings, OutputTree& outputs) {
  if (settings.is_part() && !settings.sequence) return NewPartEncoder(settings, outputs);
  if (settings.form == Form::kMp4 || settings.form == Form::kWebm) return NewVideoEncoder(settings, outputs);
  if (settings.form == Form::kGif) return NewGifEncoder(settings, outputs);
  return std::make_unique<PictureEncoder>(settings, outputs);
}

std::string PreviewOf(const Frame& frame) {
  constexpr int kLongestSide = 640;
  Image picture = Develop(frame);
  const double scale = 1.0 * kLongestSide / std::max({picture.width, picture.height, kLongestSide});
  const glm::ivec2 size = glm::dvec2(picture.width, picture.height) * scale;
  return EncodeJpeg(Resampled(std::move(picture), std::max(size.x, 1), std::max(size.y, 1), Edges::kClamp))
      .value_or("");
}

// Feeds an encoder from a short queue.
class EncoderThread {
 public:
  explicit EncoderThread(Encoder& encoder)
      : thread_([this, &encoder](const std::stop_token& stop) { Work(encoder, stop); }) {}

  // Both return the encoder's first error.
  absl::Status Add(Frame frame) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return queue_.size() < kDepth || !status_.ok(); });
    queue_.push_back(std::move(frame));
    changed_.notify_all();
    return status_;
  }

  absl::Status Drain() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return queue_.empty() || !status_.ok(); });
    return status_;
  }

 private:
  static constexpr size_t kDepth = 3;

  void Work(Encoder& encoder, const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    while (status_.ok() && changed_.wait(lock, stop, [&] { return !queue_.empty(); }) &&
           !stop.stop_requested()) {
      // It stays in the queue until it is done, for Drain's sake.
      const Frame& frame = queue_.front();
      lock.unlock();
      const absl::Status added = encoder.Add(frame);
      lock.lock();
      status_ = added;
      queue_.pop_front();
      changed_.notify_all();
    }
  }

  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::deque<Frame> queue_;
  absl::Status status_;
  // Last, so that it ends first.
  std::jthread thread_;
};

}  // namespace

absl::Status RecordFrames(const RecordingSettings& settings,
                          const std::function<absl::Status(const FrameSink&)>& produce, OutputTree& outputs) {
  KILN_ASSIGN_OR_RETURN(const std::unique_ptr<Encoder> encoder, NewEncoder(settings, outputs));
  EncoderThread thread(*encoder);
  KILN_RETURN_IF_ERROR(produce([&](Frame frame) {
    if (!settings.hud) frame.captions.clear();
    return thread.Add(std::move(frame));
  }));
  KILN_RETURN_IF_ERROR(thread.Drain());
  return encoder->Finish();
}

absl::Status RecordMovie(Movie& movie, const RecordingSettings& settings, double done_before,
                         Context& context, OutputTree& outputs) {
  KILN_ASSIGN_OR_RETURN(gl::Device * device, context.OpenDevice());
  const int count = settings.is_part() ? settings.part_frames : settings.frames;
  int done = 0;
  const auto produce = [&](const FrameSink& sink) {
    return Film(*device, movie, settings.first_frame + settings.part_start, count, [&](Frame frame) {
      KILN_RETURN_IF_ERROR(context.Advance(done_before + (1 - done_before) * done++ / count));
      context.OfferPreview([&] { return PreviewOf(frame); });
      return sink(std::move(frame));
    });
  };
  // Only the first part's figures count.
  context.Count("frames_recorded", settings.frames);
  return RecordFrames(settings, produce, outputs);
}

std::optional<RecordingSettings> ReadRecording(const v1::Recording& recording, Problems& problems) {
  absl::StatusOr<RecordingSettings> settings = SettingsOf(recording);
  if (!settings.ok()) {
    problems.Error("bad-value", {}, MessageOf(settings.status()));
    return std::nullopt;
  }
  return *std::move(settings);
}

}  // namespace kiln
