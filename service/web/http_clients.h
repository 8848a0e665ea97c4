#pragma once

#include <functional>
#include <list>
#include <mutex>
#include <thread>

#include "base/non_copyable.h"
#include "service/web/http_connection.h"

namespace kiln {

// Serves each connection on a thread of its own. Transfers may take only half of the threads, and once all
// are taken, the client that has longest been idle makes way. So neither can keep a probe from its answer.
class HttpClients : NonCopyable {
 public:
  static constexpr size_t kMostClients = 512;
  static constexpr int kMostTransfers = kMostClients / 2;

  // Serves the request whose head the connection has read.
  using Handler = std::function<void(HttpConnection&)>;

  // `tls` may be null.
  HttpClients(SSL_CTX* tls, Handler handler) : tls_(tls), handler_(std::move(handler)) {}
  // Cuts off those that remain.
  ~HttpClients();

  // Call it from one thread.
  void Add(Descriptor socket);

 private:
  // In the order in which they make way.
  enum class Stage { kClosing, kAwaitingHead, kServing, kTransferring, kCutOff, kDone };

  struct Client {
    std::unique_ptr<HttpConnection> connection;
    Stage stage = Stage::kAwaitingHead;
    std::jthread thread;
  };

  void Serve(Client& client);
  // False if there are too many transfers for one more.
  bool Enter(Client& client, Stage stage);

  SSL_CTX* const tls_;
  const Handler handler_;
  std::mutex mutex_;
  // Oldest first.
  std::list<Client> clients_;
};

}  // namespace kiln
