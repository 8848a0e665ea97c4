#pragma once

#include <optional>
#include <string>
#include <vector>

#include "jobs/kit/command.h"

namespace kiln {

namespace v1 {
class Recording;
}

// The flags that every command that records shares.
class RecordingFlags {
 public:
  // `record_help` describes --record. The defaults are only for the help to name.
  void AddTo(std::vector<Flag>& flags, const std::string& record_help,
             const std::string& usual_size = "640x360", const std::string& usual_zoom = "2");

  bool has_file() const { return file_.has_value(); }
  // Whether any flag but --record was given.
  bool has_options() const;
  // Sends the output's folder `from` to where --record points, if it was given.
  std::vector<Detour> DetourFrom(const std::string& from) const;

  // An error is wrong usage. SettingsOf checks the values.
  absl::Status Check() const;
  // After Check. `default_name` stands in for --record.
  void Fill(const std::string& default_name, v1::Recording& recording) const;

 private:
  std::optional<std::string> file_, size_, quality_;
  std::optional<double> seconds_, fps_, hour_, at_, part_seconds_;
  std::optional<int> zoom_;
  bool no_hud_ = false;
  bool transparent_ = false;
};

// What a recording writes, within `folder` of the output tree.
ExpectedOutput OutputOf(const v1::Recording& recording, const std::string& folder = "");

}  // namespace kiln
