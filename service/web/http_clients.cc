#include "service/web/http_clients.h"

#include <algorithm>

#include "service/web/site.h"

namespace kiln {
namespace {

// Returns whether a request is an upload or a download, which lasts for as long as the client likes.
bool IsTransfer(std::string_view head) {
  const std::string_view target = head.substr(head.find(' ') + 1);
  return target.starts_with("/files/") || target.starts_with("/zips/") || target.starts_with(kUploadRoute);
}

}  // namespace

HttpClients::~HttpClients() {
  {
    const std::lock_guard lock(mutex_);
    for (const Client& client : clients_) {
      if (client.connection) client.connection->Abort();
    }
  }
  for (Client& client : clients_) client.thread.join();
}

void HttpClients::Add(Descriptor socket) {
  const std::lock_guard lock(mutex_);
  clients_.remove_if([](const Client& client) { return client.stage == Stage::kDone; });
  // Those that were cut off may still be waiting for the database.
  if (clients_.size() >= 2 * kMostClients) return;
  if (clients_.size() >= kMostClients) {
    Client& idlest = *std::ranges::min_element(clients_, {}, &Client::stage);
    idlest.connection->Abort();
    idlest.stage = Stage::kCutOff;
  }
  Client& client = clients_.emplace_back(Client{std::make_unique<HttpConnection>(
      std::move(socket), tls_ != nullptr ? tls_->Current().context.get() : nullptr)});
  client.thread = std::jthread([this, &client] { Serve(client); });
}

bool HttpClients::Enter(Client& client, Stage stage) {
  const std::lock_guard lock(mutex_);
  if (stage == Stage::kTransferring && std::ranges::count(clients_, stage, &Client::stage) >= kMostTransfers)
    return false;
  client.stage = stage;
  if (stage == Stage::kDone) client.connection.reset();
  return true;
}

void HttpClients::Serve(Client& client) {
  HttpConnection& connection = *client.connection;
  if (connection.ReadHead()) {
    if (Enter(client, IsTransfer(connection.head()) ? Stage::kTransferring : Stage::kServing)) {
      handler_(connection);
    } else {
      connection.Refuse("503 Service Unavailable", "too many transfers are under way; try again");
    }
  }
  Enter(client, Stage::kClosing);
  connection.Close();
  Enter(client, Stage::kDone);
}

}  // namespace kiln
