// What the HTTP port serves. docs/dashboard.md lists the routes.
#pragma once

#include <functional>

#include "service/daemon/services.h"

namespace httplib {
class Server;
}

namespace kiln {

struct Site {
  const DaemonParts& daemon;
  // The folder for uploads whose digests are not yet known.
  Path scratch;
  // These answer /livez and /healthz. Anyone may read their messages.
  std::function<absl::Status()> liveness;
  std::function<absl::Status()> health;
  std::function<absl::StatusOr<std::string>()> scrape;
};

// The one route whose body may be large.
inline constexpr const char* kUploadRoute = "/api/blobs";

// Adds the routes for the dashboard's own files, the probes and the metrics.
void AddPageRoutes(httplib::Server& server, const Site& site);
// Adds the JSON routes for jobs, workers and uploads.
void AddApiRoutes(httplib::Server& server, const Site& site);
// Adds the routes for jobs' files and live frames.
void AddFileRoutes(httplib::Server& server, const Site& site);

}  // namespace kiln
