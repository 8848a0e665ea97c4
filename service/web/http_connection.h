#pragma once

#include <httplib.h>

#include <chrono>
#include <memory>
#include <string>

#include "base/files.h"

namespace kiln {

// One client's socket, with or without TLS, as cpp-httplib reads and writes it. The library would buffer a
// request's line and headers without bound, and wait for ever for a client that drips them.
class HttpConnection : public httplib::Stream {
 public:
  static constexpr size_t kMostHeadBytes = 32 << 10;
  static constexpr std::chrono::seconds kHeadTime{5};

  // `socket` must not block. `tls` may be null.
  HttpConnection(Descriptor socket, SSL_CTX* tls);

  // Reads the request's line and headers, for the library to find in a buffer. If they are too long or too
  // slow, it says so to the client and returns false.
  bool ReadHead();
  // Returns what ReadHead read.
  std::string_view head() const { return buffer_; }
  // Answers without the library. `status` is such as "503 Service Unavailable".
  void Refuse(std::string_view status, std::string_view reason);
  // Closes the connection so that the client can read the answer, even if some of its request was never read.
  void Close();
  // Makes any wait fail. Another thread may call it.
  void Abort() const;

  bool is_readable() const override { return true; }
  bool is_writable() const override { return true; }
  ssize_t read(char* data, size_t size) override;
  ssize_t write(const char* data, size_t size) override;
  void get_remote_ip_and_port(std::string& ip, int& port) const override;
  void get_local_ip_and_port(std::string& /*ip*/, int& /*port*/) const override {}
  // The library would refuse a descriptor that is too high for select(), which it no longer calls.
  socket_t socket() const override { return INVALID_SOCKET; }

 private:
  using Time = std::chrono::steady_clock::time_point;

  ssize_t Receive(char* data, size_t size, Time deadline);
  // Waits until a read or write that gave `result` is worth retrying. Returns false if it never will be.
  bool AwaitRetry(ssize_t result, bool is_writing, Time deadline) const;

  Descriptor socket_;
  std::unique_ptr<SSL, decltype(&SSL_free)> tls_;
  std::string buffer_;
  size_t taken_ = 0;
};

}  // namespace kiln
