#include "service/cli/batch_link.h"

#include <sys/prctl.h>
#include <unistd.h>

#include <csignal>

#include "service/process/machine.h"

namespace kiln {
namespace {

// This environment variable holds the process id of `kiln run`.
constexpr const char* kVariable = "KILN_BATCH_PROCESS";
constexpr int kReportDescriptor = 3;

}  // namespace

void LinkToBatch(Child::Options& job, int report) {
  job.environment[kVariable] = std::to_string(getpid());
  job.descriptors[kReportDescriptor] = report;
}

void StopWithBatch() {
  const std::string batch = EnvironmentValue(kVariable);
  if (batch.empty()) return;
  // The signal is not SIGTERM. The kernel may send it once for each of the batch's threads, and a second
  // SIGTERM would end this process before it had cancelled its job.
  prctl(PR_SET_PDEATHSIG, SIGUSR1);
  // The batch may have ended before prctl took effect.
  if (batch != std::to_string(getppid())) raise(SIGUSR1);
}

void ReportToBatch(const internal::Delivered& delivered) {
  if (!EnvironmentValue(kVariable).empty()) delivered.SerializeToFileDescriptor(kReportDescriptor);
}

}  // namespace kiln
