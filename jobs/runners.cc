#include "jobs/job.h"
#include "kind_list.h"

namespace kiln {

#define KILN_DECLARE(name)                \
  namespace name {                        \
  std::unique_ptr<JobRunner> NewRunner(); \
  }
KILN_FOR_EACH_KIND(KILN_DECLARE)

JobRunners AllRunners() {
  JobRunners runners;
#define KILN_LIST(name) runners.push_back(name::NewRunner());
  KILN_FOR_EACH_KIND(KILN_LIST)
  return runners;
}

}  // namespace kiln
