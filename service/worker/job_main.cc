// kiln-job: the job process. It is the only program that loads OpenGL, OpenImageIO and libav.
#include "service/worker/job_host.h"

int main(int argc, char** argv) { kiln::HostJobs(kiln::AllRunners(), {argv, argv + argc}); }
