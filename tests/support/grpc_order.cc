// Tells ThreadSanitizer that a batch of gRPC operations completes after it was started, which it cannot see
// in an uninstrumented library. Linked into a program, these two functions stand in front of gRPC's own.
#include <dlfcn.h>
#include <grpc/grpc.h>

extern "C" {

// The sanitizer's header is not among the linter's.
void AnnotateHappensBefore(const char* file, int line, void* address);
void AnnotateHappensAfter(const char* file, int line, void* address);

grpc_call_error grpc_call_start_batch(grpc_call* call, const grpc_op* ops, size_t nops, void* tag,
                                      void* reserved) {
  static const auto kReal = reinterpret_cast<decltype(&grpc_call_start_batch)>(dlsym(RTLD_NEXT, __func__));
  AnnotateHappensBefore(__FILE__, __LINE__, tag);
  return kReal(call, ops, nops, tag, reserved);
}

grpc_event grpc_completion_queue_next(grpc_completion_queue* cq, gpr_timespec deadline, void* reserved) {
  static const auto kReal =
      reinterpret_cast<decltype(&grpc_completion_queue_next)>(dlsym(RTLD_NEXT, __func__));
  const grpc_event event = kReal(cq, deadline, reserved);
  if (event.type == GRPC_OP_COMPLETE) AnnotateHappensAfter(__FILE__, __LINE__, event.tag);
  return event;
}

}  // extern "C"
