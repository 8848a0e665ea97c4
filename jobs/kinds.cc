#include "jobs/kit/command.h"
#include "kind_list.h"

namespace kiln {

#define KILN_DECLARE(name) \
  namespace name {         \
  JobKind Kind();          \
  }
KILN_FOR_EACH_KIND(KILN_DECLARE)

const std::vector<JobKind>& AllKinds() {
#define KILN_LIST(name) name::Kind(),
  static const std::vector<JobKind> kKinds = {KILN_FOR_EACH_KIND(KILN_LIST)};
  return kKinds;
}

}  // namespace kiln
