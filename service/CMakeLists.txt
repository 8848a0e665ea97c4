kiln_library(kiln_service_store
  SOURCES store/blob_folder.cc store/blob_store.cc store/migrations.cc store/sqlite.cc store/sqlite_store.cc
  PUBLIC kiln_files kiln_api_protos
  PRIVATE SQLite::SQLite3)
kiln_library(kiln_service_queue
  SOURCES queue/job_graph.cc queue/queue.cc queue/result_cache.cc queue/result_pages.cc queue/validation.cc
  PUBLIC kiln_service_store)
kiln_library(kiln_service_process
  SOURCES process/address.cc process/channel.cc process/child.cc process/interrupts.cc process/machine.cc
  PUBLIC kiln_files protobuf::libprotobuf Threads::Threads)
kiln_library(kiln_service_worker
  SOURCES worker/job_process.cc worker/lease_keeper.cc worker/slot.cc
  PUBLIC kiln_service_process kiln_api_protos)
kiln_library(kiln_service_client
  SOURCES
    client/connection.cc client/delivery.cc client/local_backend.cc client/remote_backend.cc
    client/submission.cc client/transfer.cc
  PUBLIC kiln_service_queue kiln_service_worker kiln_jobs_core
  PRIVATE kiln_grpc_protos)
kiln_library(kiln_service_command_line
  SOURCES cli/command_line.cc
  PUBLIC kiln_service_process
  PRIVATE CLI11::CLI11)
kiln_library(kiln_service_daemon
  SOURCES
    daemon/blobs_service.cc daemon/jobs_service.cc daemon/local_workers.cc daemon/roster.cc
    daemon/server.cc daemon/waiting_room.cc daemon/workers_service.cc web/http_server.cc
  PUBLIC kiln_service_queue kiln_service_process spdlog::spdlog
  PRIVATE kiln_grpc_protos gRPC::grpc++_reflection PkgConfig::Httplib)
kiln_library(kiln_service_job_host
  SOURCES worker/job_host.cc
  PUBLIC kiln_service_process kiln_jobs_runner
  PRIVATE kiln_media PkgConfig::Highway)

kiln_program(kiln
  SOURCES cli/doctor.cc cli/job_commands.cc cli/main.cc cli/manage_commands.cc cli/progress.cc cli/report.cc
  PRIVATE kiln_service_client kiln_service_command_line kiln_jobs_light)
kiln_program(kilnd
  SOURCES daemon/main.cc
  PRIVATE kiln_service_daemon kiln_service_command_line kiln_jobs_light)
kiln_program(kiln-worker
  SOURCES worker/main.cc worker/remote_source.cc
  PRIVATE kiln_service_client kiln_service_command_line spdlog::spdlog)
kiln_program(kiln-job SOURCES worker/job_main.cc PRIVATE kiln_service_job_host kiln_jobs_heavy)

foreach(program kiln kilnd kiln-worker)
  kiln_forbid(${program} kiln_render OpenImageIO Libav Egl)
endforeach()
kiln_forbid(kiln-job gRPC)
