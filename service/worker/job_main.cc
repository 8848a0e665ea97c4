// kiln-job: the job process. It is the only program that loads OpenGL, OpenImageIO and libav.
#include "service/worker/job_host.h"

int main() { kiln::HostJobs(kiln::AllRunners()); }
