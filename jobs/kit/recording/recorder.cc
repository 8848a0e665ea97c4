#include "jobs/kit/recording/recorder.h"

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

#include "base/tree_path.h"
#include "formats/picture/gif_writer.h"
#include "formats/picture/picture.h"
#include "formats/video/part_file.h"
#include "formats/video/video_writer.h"
#include "image/blit.h"
#include "image/resample.h"
#include "jobs/kit/handover.h"
#include "jobs/kit/job.h"
#include "kiln/v1/recording.pb.h"

namespace kiln {
namespace {

constexpr const char* kSoftware = "Kiln frame";

absl::StatusOr<std::unique_ptr<FrameWriter>> NewFrameWriter(const RecordingSettings& settings,
                                                            PendingFile& file) {
  const FrameFormat format{
      {settings.width, settings.height}, settings.zoom, settings.fps, settings.transparent};
  if (settings.is_part()) return NewPartWriter(format.size, file);
  if (settings.form == Form::kGif) return NewGifWriter(format, file);
  return NewVideoWriter(settings.form == Form::kMp4 ? VideoContainer::kMp4 : VideoContainer::kWebm, format,
                        settings.quality, file);
}

absl::StatusOr<std::string> EncodeStill(const Frame& frame, const RecordingSettings& settings) {
  if (settings.form == Form::kPng) {
    return EncodePng(Enlarged(ToneMapFrame(frame), settings.zoom),
                     {.opaque = !settings.transparent, .software = kSoftware});
  }
  return EncodeExr(
      Enlarged(frame.tone_mapped.cells.empty() ? frame.texels : FrameOf(frame.tone_mapped).texels,
               settings.zoom),
      settings.transparent, kSoftware);
}

std::string PreviewOf(const Frame& frame) {
  constexpr int kLongestSide = 640;
  Image picture = ToneMapFrame(frame);
  const double scale = 1.0 * kLongestSide / std::max({picture.width, picture.height, kLongestSide});
  const glm::ivec2 size = glm::dvec2(picture.width, picture.height) * scale;
  return EncodeJpeg(Resampled(std::move(picture), std::max(size.x, 1), std::max(size.y, 1), Edges::kClamp))
      .value_or("");
}

// Encodes frames on another thread, which it feeds through a short queue.
class EncoderThread {
 public:
  using Encode = std::function<absl::Status(const Frame&)>;

  explicit EncoderThread(const Encode& encode)
      : thread_([this, &encode](const std::stop_token& stop) { Work(encode, stop); }) {}

  // Add and Drain both return the first error that encoding gave.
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

  void Work(const Encode& encode, const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    while (status_.ok() && changed_.wait(lock, stop, [&] { return !queue_.empty(); }) &&
           !stop.stop_requested()) {
      // A frame stays in the queue until it is encoded, so that Drain waits for it.
      const Frame& frame = queue_.front();
      lock.unlock();
      const absl::Status added = encode(frame);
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
  // The thread is the last member, so that it ends before the others are destroyed.
  std::jthread thread_;
};

absl::Status EncodeAll(const RecordingSettings& settings, const FrameProducer& produce,
                       const EncoderThread::Encode& encode) {
  EncoderThread thread(encode);
  KILN_RETURN_IF_ERROR(produce([&](Frame frame) {
    if (!settings.hud) frame.captions.clear();
    return thread.Add(std::move(frame));
  }));
  return thread.Drain();
}

// Writes a PNG or an EXR for each frame.
absl::Status RecordPictures(const RecordingSettings& settings, const FrameProducer& produce,
                            OutputTree& outputs) {
  int number = settings.part_start;
  return EncodeAll(settings, produce, [&](const Frame& frame) {
    const std::string name = settings.sequence ? settings.sequence->At(number++) : settings.name;
    return outputs.WriteEncoded(JoinPath(settings.folder, name), EncodeStill(frame, settings));
  });
}

}  // namespace

absl::Status RecordFrames(const RecordingSettings& settings, const FrameProducer& produce,
                          OutputTree& outputs) {
  if (settings.form == Form::kPng || settings.form == Form::kExr)
    return RecordPictures(settings, produce, outputs);
  KILN_ASSIGN_OR_RETURN(PendingFile file, outputs.Begin());
  KILN_ASSIGN_OR_RETURN(const std::unique_ptr<FrameWriter> writer, NewFrameWriter(settings, file));
  KILN_RETURN_IF_ERROR(
      EncodeAll(settings, produce, [&](const Frame& frame) { return writer->Add(ToneMapFrame(frame)); }));
  KILN_RETURN_IF_ERROR(writer->Finish());
  if (!settings.is_part()) return outputs.Adopt(JoinPath(settings.folder, settings.name), std::move(file));
  KILN_RETURN_IF_ERROR(outputs.Write(JoinPath(kHandoverFolder, kPartFolderFile), settings.folder));
  return outputs.Adopt(JoinPath(kHandoverFolder, kPartFramesFile), std::move(file));
}

absl::Status RecordMovie(Movie& movie, const RecordingSettings& settings, double done_before,
                         Context& context, OutputTree& outputs) {
  KILN_ASSIGN_OR_RETURN(gl::Device * device, context.OpenDevice());
  const int count = settings.is_part() ? settings.part_frames : settings.frames;
  int done = 0;
  const auto produce = [&](const FrameSink& sink) {
    return RenderFrames(*device, movie, settings.first_frame + settings.part_start, count, [&](Frame frame) {
      KILN_RETURN_IF_ERROR(context.Advance(done_before + (1 - done_before) * done++ / count));
      context.OfferPreview([&] { return PreviewOf(frame); });
      return sink(std::move(frame));
    });
  };
  // Each part reports the whole recording's count, since only the first part's figures are kept.
  context.Count("frames_recorded", settings.frames);
  return RecordFrames(settings, produce, outputs);
}

std::optional<RecordingSettings> ReadRecording(const v1::Recording& recording, Problems& problems) {
  absl::StatusOr<RecordingSettings> settings = SettingsOf(recording);
  if (settings.ok()) return *std::move(settings);
  problems.Error("bad-value", {}, MessageOf(settings.status()));
  return std::nullopt;
}

}  // namespace kiln
