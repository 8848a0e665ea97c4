kiln_library(kiln_service_store
  SOURCES
    store/blob_folder.cc store/blob_ledger.cc store/blob_store.cc store/migrations.cc
    store/sql_transaction.cc store/sqlite.cc store/sqlite_store.cc store/tokens.cc
  PUBLIC kiln_files kiln_api_protos
  PRIVATE SQLite::SQLite3)
# Only the daemon links these, as they are slow to load.
kiln_library(kiln_service_farm_store
  SOURCES store/postgres.cc store/postgres_store.cc store/s3_blobs.cc store/s3_client.cc store/s3_sweep.cc
    store/aws_credentials.cc store/aws_http.cc store/aws_profiles.cc store/aws_sources.cc
  PUBLIC kiln_service_store
  PRIVATE kiln_formats_light kiln_service_log kiln_service_process absl::strings absl::time PostgreSQL::PostgreSQL CURL::libcurl)
kiln_library(kiln_service_queue
  SOURCES
    queue/held_inputs.cc queue/job_graph.cc queue/placement.cc queue/queue.cc queue/queue_claims.cc queue/queue_upkeep.cc queue/queue_work.cc
    queue/result_cache.cc queue/result_pages.cc queue/result_store.cc queue/task_records.cc queue/validation.cc
    queue/worker_registry.cc
  PUBLIC kiln_service_store)
kiln_library(kiln_service_process
  SOURCES
    process/address.cc process/cgroup.cc process/channel.cc process/child.cc process/console.cc
    process/input_broker.cc process/interrupts.cc process/libraries.cc process/machine.cc
  PUBLIC kiln_files protobuf::libprotobuf Threads::Threads
  PRIVATE absl::synchronization OpenSSL::Crypto)
kiln_library(kiln_service_log SOURCES process/log.cc PUBLIC kiln_base
  PRIVATE kiln_formats_light kiln_service_process spdlog::spdlog)
kiln_library(kiln_service_worker
  SOURCES worker/job_process.cc worker/lease_keeper.cc worker/slot.cc
  PUBLIC kiln_service_process kiln_api_protos kiln_drivers)
kiln_library(kiln_service_client
  SOURCES
    client/connection.cc client/delivery.cc client/delivery_record.cc client/destination.cc client/local_backend.cc
    client/local_renderer.cc client/overwrite_checks.cc client/remote_backend.cc client/rpc_runner.cc
    client/source_files.cc client/staging.cc client/stale_files.cc client/submission.cc client/transfer.cc
  PUBLIC kiln_service_queue kiln_service_worker kiln_jobs_kit_light
  PRIVATE kiln_build_id kiln_grpc_protos)
kiln_library(kiln_service_command_line
  SOURCES cli/command_line.cc cli/daemon_flags.cc cli/table.cc
  PUBLIC kiln_service_process
  PRIVATE kiln_build_id CLI11::CLI11)
kiln_library(kiln_service_daemon
  SOURCES
    daemon/admin_service.cc daemon/admission.cc daemon/blobs_service.cc daemon/gate.cc daemon/health.cc
    daemon/job_requests.cc daemon/jobs_service.cc daemon/listener.cc daemon/local_workers.cc
    daemon/metrics.cc daemon/partial_uploads.cc daemon/serve_flags.cc daemon/server.cc daemon/storage.cc daemon/ticket.cc
    daemon/token_filter.cc daemon/upkeep.cc daemon/workers_service.cc process/tls.cc
  PUBLIC kiln_service_queue kiln_service_farm_store kiln_service_process kiln_service_log
  PRIVATE kiln_build_id kiln_jobs_kit_light kiln_grpc_protos gRPC::grpc++_reflection OpenSSL::SSL PkgConfig::Prometheus)
file(GLOB_RECURSE dashboard CONFIGURE_DEPENDS web/dashboard/*)
list(APPEND dashboard ${PROJECT_SOURCE_DIR}/assets/effects/catalogue.json ${PROJECT_SOURCE_DIR}/assets/pages/page.js)
kiln_embed(kiln_dashboard service/web/dashboard_files.h DashboardFile ${dashboard})
kiln_embed(kiln_web_runtime service/web/dashboard_files.h WebRuntimeFile ${KILN_WEB_RUNTIME})
kiln_library(kiln_service_web
  SOURCES
    web/api_routes.cc web/file_routes.cc web/http_clients.cc web/http_connection.cc web/http_server.cc web/page_routes.cc
    web/replies.cc web/upload.cc web/zip.cc
  PUBLIC kiln_service_daemon
  PRIVATE kiln_dashboard kiln_web_runtime kiln_formats_light OpenSSL::SSL PkgConfig::Archive PkgConfig::Httplib)
kiln_library(kiln_service_job_host
  SOURCES worker/job_host.cc
  PUBLIC kiln_service_process kiln_jobs_kit
  PRIVATE kiln_build_id kiln_parallel kiln_sandbox PkgConfig::Highway)

file(GLOB completions ../packaging/completion/*)
kiln_embed(kiln_completions service/cli/completion_scripts.h CompletionScript ${completions})
kiln_program(kiln
  SOURCES
    cli/batch_clashes.cc cli/batch_command.cc cli/batch_link.cc cli/batch_report.cc cli/batch_runs.cc cli/ci_reports.cc
    cli/doctor.cc cli/follow.cc cli/init_command.cc cli/job_commands.cc cli/job_flags.cc
    cli/main.cc cli/manage_commands.cc cli/option_flags.cc cli/progress.cc cli/report.cc cli/watch.cc
  PRIVATE kiln_service_client kiln_service_command_line kiln_completions kiln_jobs_examples kiln_jobs_light)
kiln_program(kilnd
  SOURCES daemon/main.cc daemon/token_command.cc
  PRIVATE kiln_service_web kiln_service_client kiln_service_command_line kiln_jobs_light)
kiln_program(kiln-worker
  SOURCES worker/main.cc worker/remote_source.cc worker/worker_flags.cc
  PRIVATE kiln_service_client kiln_service_command_line kiln_service_log)
kiln_program(kiln-job SOURCES worker/job_main.cc PRIVATE kiln_service_job_host kiln_jobs_heavy)
add_dependencies(kiln-job kiln-pictures kiln-video)

# These spend their time waiting, or in libraries, and compile a fifth faster so.
foreach(target kiln kilnd kiln-worker kiln_service_client kiln_service_command_line kiln_service_log kiln_service_web)
  target_compile_options(${target} PRIVATE -O1)
endforeach()

foreach(program kiln kilnd kiln-worker)
  kiln_forbid(${program} kiln_render OpenImageIO Libav Egl)
endforeach()
kiln_forbid(kiln-worker PostgreSQL CURL)
kiln_forbid(kiln-job gRPC OpenImageIO)
