// In a survey, a task called a look measures and draws each model or picture. A last task writes the page.
#pragma once

#include <span>

#include "jobs/kit/job.h"
#include "kiln/v1/survey.pb.h"

namespace kiln::survey {

using Task = v1::SurveyTask;
using Remarks = google::protobuf::RepeatedPtrField<Task::Remark>;

// The file that a look hands over. The page's task finds it in a folder named by the look's number.
inline constexpr const char* kFindingsFile = "findings";
inline constexpr const char* kThumbnailsFolder = "thumbnails";
inline constexpr int kThumbnailSide = 256;

// Turns problems into remarks for the page, which name their files relative to `folder`.
void AddRemarks(std::span<const Problem> problems, std::string_view folder, Remarks& remarks);

absl::Status PlanSurvey(const v1::SurveyJob& job, const InputTree& inputs, Context& context, v1::Plan& plan);

absl::StatusOr<Task::Findings> TakeLook(const Task::Look& look, const InputTree& inputs, Context& context,
                                        OutputTree& outputs);

// Returns the HTML page. `findings` is indexed by the looks' numbers.
std::string PageOf(const Task::Page& page, std::span<const Task::Findings> findings);

}  // namespace kiln::survey
