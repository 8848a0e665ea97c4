# Messages and services are separate libraries, so that the job process links no gRPC.
# A job kind's proto is built by kiln_job_kind, in jobs/CMakeLists.txt.
set(root ${CMAKE_CURRENT_SOURCE_DIR})
set(services kiln/v1/admin.proto kiln/v1/blobs.proto kiln/v1/jobs.proto kiln/v1/workers.proto)

kiln_protos(kiln_task_protos ROOT ${root}
  FILES kiln/v1/common.proto kiln/v1/task.proto kiln/internal/job_process.proto)
kiln_protos(kiln_option_protos ROOT ${root} FILES kiln/v1/options.proto)
kiln_protos(kiln_recording_protos ROOT ${root} FILES kiln/v1/recording.proto PUBLIC kiln_option_protos)
kiln_protos(kiln_effect_protos ROOT ${root} FILES kiln/v1/effects.proto PUBLIC kiln_option_protos)
kiln_protos(kiln_api_protos ROOT ${root} FILES ${services} kiln/internal/batch.proto kiln/internal/records.proto
  PUBLIC kiln_option_protos kiln_task_protos)
kiln_protos(kiln_grpc_protos GRPC ROOT ${root} FILES ${services} PUBLIC kiln_api_protos)
