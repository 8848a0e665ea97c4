#pragma once

#include <functional>
#include <list>
#include <mutex>
#include <thread>

#include "base/non_copyable.h"
#include "service/process/tls.h"
#include "service/web/http_connection.h"

namespace kiln {

// Serves each connection on a thread of its own. Transfers may take only half of the threads, and once all
// are taken, the client that has been idle longest is cut off. So neither can keep a health probe from its
// answer.
class HttpClients : NonCopyable {
 public:
  static constexpr size_t kMostClients = 512;
  static constexpr int kMostTransfers = kMostClients / 2;

  // Serves the request whose head the connection has read.
  using Handler = std::function<void(HttpConnection&)>;

  // `tls` may be null.
  HttpClients(Certificate* tls, Handler handler) : tls_(tls), handler_(std::move(handler)) {}
  // Cuts off the clients that remain.
  ~HttpClients();

  // Starts serving a connection. Call it from one thread only.
  void Add(Descriptor socket);

 private:
  // Clients in an earlier stage are cut off first.
  enum class Stage { kClosing, kAwaitingHead, kServing, kTransferring, kCutOff, kDone };

  struct Client {
    std::unique_ptr<HttpConnection> connection;
    Stage stage = Stage::kAwaitingHead;
    std::jthread thread;
  };

  void Serve(Client& client);
  // Moves a client to a stage. Returns false if that would make too many transfers.
  bool Enter(Client& client, Stage stage);

  Certificate* const tls_;
  const Handler handler_;
  std::mutex mutex_;
  // The oldest client comes first.
  std::list<Client> clients_;
};

}  // namespace kiln
