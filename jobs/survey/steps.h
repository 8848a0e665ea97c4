// A survey is a task that looks at each model or picture, and a last one that writes the page.
#pragma once

#include <span>

#include "jobs/kit/job.h"
#include "kiln/v1/survey.pb.h"

namespace kiln::survey {

using Task = v1::SurveyTask;
using Remarks = google::protobuf::RepeatedPtrField<Task::Remark>;

// What a look hands over. The page finds it in a folder named by the look's number.
inline constexpr const char* kFindingsFile = "findings";
inline constexpr const char* kThumbnailsFolder = "thumbnails";
inline constexpr int kThumbnailSide = 256;

// Files are named from `folder`.
void AddRemarks(std::span<const Problem> problems, std::string_view folder, Remarks& remarks);

absl::Status PlanSurvey(const v1::SurveyJob& job, const InputTree& inputs, Context& context, v1::Plan& plan);

absl::StatusOr<Task::Findings> TakeLook(const Task::Look& look, const InputTree& inputs, Context& context,
                                        OutputTree& outputs);

// `findings` are by look.
std::string PageOf(const Task::Page& page, std::span<const Task::Findings> findings);

}  // namespace kiln::survey
