#include "service/web/dashboard_files.h"
#include "service/web/replies.h"
#include "service/web/site.h"

namespace kiln {
namespace {

using httplib::Request;
using httplib::Response;

// Even if a name were taken for markup, it could run nothing and reach nowhere.
constexpr const char* kPolicy =
    "default-src 'self'; img-src 'self' blob:; object-src 'none'; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'";

void SendFile(std::string_view (*find)(std::string_view), const std::string& name, Response& response) {
  const std::string_view content = find(name);
  if (content.empty()) return Say(response, 404, "there is no such page");
  response.set_header("Content-Security-Policy", kPolicy);
  response.set_header("Cache-Control", "no-cache");
  response.set_content(content.data(), content.size(), MediaTypeOf(name));
}

}  // namespace

void AddPageRoutes(httplib::Server& server, const Site& site) {
  for (const auto& [route, probe] : {std::pair("/livez", &site.liveness), {"/healthz", &site.health}}) {
    server.Get(route, [check = probe](const Request&, Response& response) {
      const absl::Status status = (*check)();
      status.ok() ? Say(response, 200, "ok") : Say(response, 503, MessageOf(status));
    });
  }
  server.Get("/metrics", [&site](const Request& request, Response& response) {
    const absl::Status admitted =
        site.daemon.gate.Admit(request.get_header_value("Authorization"), v1::ROLE_UNSPECIFIED).status();
    const absl::StatusOr<std::string> text = admitted.ok() ? site.scrape() : admitted;
    text.ok() ? response.set_content(*text, "text/plain; version=0.0.4; charset=utf-8")
              : Refuse(response, text.status());
  });
  // The one page shows what its address names.
  server.Get("/(|workers|workbench|jobs/[^/]+)",
             [](const Request&, Response& response) { SendFile(DashboardFile, "index.html", response); });
  server.Get("/static/runtime/([^/]+)", [](const Request& request, Response& response) {
    SendFile(WebRuntimeFile, request.matches[1], response);
  });
  // Files are embedded by their names alone.
  server.Get("/static/(?:viewers/|workbench/)?([^/]+)", [](const Request& request, Response& response) {
    SendFile(DashboardFile, request.matches[1], response);
  });
}

}  // namespace kiln
