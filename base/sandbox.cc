#include "base/sandbox.h"

#include <fcntl.h>
#include <linux/landlock.h>
#include <sched.h>
#include <seccomp.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdint>
#include <cstdlib>
#include <sstream>
#include <string>

#include "base/drivers.h"

namespace kiln {
namespace {

namespace fs = std::filesystem;

Sandbox current;

// Debian 12's headers lack these, and the last two fields of the ruleset.
constexpr uint64_t kTruncate = uint64_t{1} << 14;
constexpr uint64_t kScopeSignal = uint64_t{1} << 1;
struct RulesetAttributes {
  uint64_t handled_files = 0;
  uint64_t handled_network = 0;
  uint64_t scoped = 0;
};

constexpr uint64_t kFirstRights = (LANDLOCK_ACCESS_FS_MAKE_SYM << 1) - 1;
constexpr uint64_t kRead = LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_READ_DIR;
constexpr uint64_t kUseDevice = kRead | LANDLOCK_ACCESS_FS_WRITE_FILE | kTruncate;
// This does not allow making links, which could lead the process that collects the files elsewhere.
constexpr uint64_t kWrite = kUseDevice | LANDLOCK_ACCESS_FS_MAKE_REG | LANDLOCK_ACCESS_FS_MAKE_DIR |
                            LANDLOCK_ACCESS_FS_REMOVE_FILE | LANDLOCK_ACCESS_FS_REMOVE_DIR;
constexpr uint64_t kRightsOfFiles = LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_WRITE_FILE | kTruncate;

// Libraries and drivers read these to learn about the hardware. Other processes' /proc folders are left out.
constexpr std::array kMachineFacts = {"/sys",         "/proc/self",    "/proc/cpuinfo", "/proc/meminfo",
                                      "/proc/driver", "/proc/devices", "/proc/modules", "/proc/sys",
                                      "/dev/urandom", "/dev/random",   "/etc/localtime"};

// These calls act only on this process, on its descriptors, or on paths that Landlock checks. Not all of them
// exist on every processor.
constexpr const char* kAllowedCalls =
    "brk mmap munmap mremap mprotect madvise mincore mlock munlock msync membarrier memfd_create mbind "
    "get_mempolicy set_mempolicy pkey_alloc pkey_free pkey_mprotect "
    "read readv pread64 preadv write writev pwrite64 pwritev lseek close close_range dup dup2 dup3 fcntl "
    "flock ioctl fsync fdatasync ftruncate fallocate fadvise64 pipe pipe2 eventfd2 socketpair sendto "
    "sendmsg recvfrom recvmsg poll ppoll select pselect6 epoll_create1 epoll_ctl epoll_wait epoll_pwait "
    "open openat stat lstat fstat newfstatat statx statfs fstatfs access faccessat faccessat2 readlink "
    "readlinkat getdents64 getcwd mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2 umask "
    "futex rseq set_robust_list set_tid_address sched_yield sched_getaffinity sched_setaffinity "
    "sched_getparam sched_getscheduler sched_setscheduler sched_get_priority_min sched_get_priority_max "
    "getpriority setpriority getcpu prctl arch_prctl exit exit_group restart_syscall "
    "rt_sigaction rt_sigprocmask rt_sigreturn rt_sigtimedwait rt_sigsuspend sigaltstack pause "
    "clock_gettime clock_getres clock_nanosleep nanosleep gettimeofday time times getrusage getrlimit "
    "getpid getppid gettid getuid geteuid getgid getegid getresuid getresgid capget uname sysinfo getrandom";

class Ruleset {
 public:
  Ruleset() {
    const int64_t abi = syscall(SYS_landlock_create_ruleset, nullptr, 0, LANDLOCK_CREATE_RULESET_VERSION);
    handled_ = kFirstRights | (abi >= 3 ? kTruncate : 0);
    const RulesetAttributes attributes{.handled_files = handled_, .scoped = abi >= 6 ? kScopeSignal : 0};
    descriptor_ = static_cast<int>(syscall(SYS_landlock_create_ruleset, &attributes, sizeof(attributes), 0));
  }

  void Allow(const fs::path& path, uint64_t rights) const {
    std::error_code error;
    const landlock_path_beneath_attr rule{
        .allowed_access = rights & handled_ & (fs::is_directory(path, error) ? rights : kRightsOfFiles),
        .parent_fd = open(path.c_str(), O_PATH | O_CLOEXEC)};
    if (rule.parent_fd < 0) return;
    syscall(SYS_landlock_add_rule, descriptor_, LANDLOCK_RULE_PATH_BENEATH, &rule, 0);
    // A rule is for an inode, and /proc makes new ones for whatever nobody holds open.
    if (!path.native().starts_with("/proc/")) close(rule.parent_fd);
  }

  // Applies the rules to this process, and returns whether the kernel took them. Call it only once.
  bool Enforce() const {
    const bool is_enforced = syscall(SYS_landlock_restrict_self, descriptor_, 0) == 0;
    close(descriptor_);
    return is_enforced;
  }

 private:
  uint64_t handled_;
  int descriptor_;
};

bool LimitFiles(const std::vector<fs::path>& readable, const std::vector<fs::path>& writable) {
  const Ruleset rules;
  for (const fs::path& path : DriverFiles()) rules.Allow(path, kRead);
  for (const char* path : kMachineFacts) rules.Allow(path, kRead);
  for (const fs::path& path : readable) rules.Allow(path, kRead);
  for (const fs::path& device : GpuDevices()) rules.Allow(device, kUseDevice);
  for (const char* device : {"/dev/null", "/dev/zero"}) rules.Allow(device, kUseDevice);
  for (const char* variable : {kMesaCacheVariable, kNvidiaCacheVariable}) {
    if (const char* folder = std::getenv(variable)) rules.Allow(folder, kWrite);
  }
  for (const fs::path& path : writable) rules.Allow(path, kWrite);
  return rules.Enforce();
}

bool Load(scmp_filter_ctx filter) {
  const bool is_loaded = seccomp_load(filter) == 0;
  seccomp_release(filter);
  return is_loaded;
}

// Refuses the harmful uses of allowed calls that Landlock misses on older kernels.
bool RefuseLoopholes() {
  scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);
  if (filter == nullptr) return false;
  const auto refuse = [&](int call, unsigned argument, scmp_datum_t value, scmp_datum_t mask = UINT32_MAX) {
    const scmp_arg_cmp test{argument, SCMP_CMP_MASKED_EQ, mask, value};
    seccomp_rule_add_array(filter, SCMP_ACT_ERRNO(EACCES), call, 1, &test);
  };
  // These flags would empty a file without opening it for writing.
  for (const int mode : {O_RDONLY, O_ACCMODE}) {
    refuse(seccomp_syscall_resolve_name("open"), 1, O_TRUNC | mode, O_TRUNC | O_ACCMODE);
    refuse(SCMP_SYS(openat), 2, O_TRUNC | mode, O_TRUNC | O_ACCMODE);
  }
  // These would make a descriptor signal another process, or type into a terminal.
  for (const int command : {F_SETOWN, F_SETOWN_EX}) refuse(SCMP_SYS(fcntl), 1, command);
  for (const int request : {FIOSETOWN, SIOCSPGRP, TIOCSTI}) refuse(SCMP_SYS(ioctl), 1, request);
  // A datagram socket can send to any other, and not only to its pair. The higher bits are flags.
  for (const int type : {SOCK_DGRAM, SOCK_RAW}) refuse(SCMP_SYS(socketpair), 1, type, 0xF);
  return Load(filter);
}

bool LimitSystemCalls() {
  // The C library falls back on older calls after ENOSYS, as from clone3, whose flags a filter cannot see.
  scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ERRNO(ENOSYS));
  if (filter == nullptr) return false;
  std::istringstream names(kAllowedCalls);
  for (std::string name; names >> name;)
    seccomp_rule_add(filter, SCMP_ACT_ALLOW, seccomp_syscall_resolve_name(name.c_str()), 0);
  const auto allow_if = [&](int call, scmp_arg_cmp first_argument) {
    seccomp_rule_add_array(filter, SCMP_ACT_ALLOW, call, 1, &first_argument);
  };
  const auto self = static_cast<scmp_datum_t>(getpid());
  allow_if(SCMP_SYS(clone), {0, SCMP_CMP_MASKED_EQ, CLONE_THREAD, CLONE_THREAD});
  allow_if(SCMP_SYS(prlimit64), {0, SCMP_CMP_EQ, 0});
  // Mesa compares its own descriptors with kcmp.
  for (const int call : {SCMP_SYS(kill), SCMP_SYS(tgkill), SCMP_SYS(kcmp)})
    allow_if(call, {0, SCMP_CMP_EQ, self});
  return Load(filter);
}

}  // namespace

Sandbox EnterSandbox(const std::vector<fs::path>& readable, const std::vector<fs::path>& writable) {
  // A sanitizer must write its reports, and start a program to name their functions.
  if (KILN_SANITIZED) return current;
  prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
  current.landlock = LimitFiles(readable, writable);
  current.seccomp = RefuseLoopholes() && LimitSystemCalls();
  return current;
}

const Sandbox& CurrentSandbox() { return current; }

}  // namespace kiln
