// oneTBB, behind a header that compiles quickly.
#pragma once

#include <functional>

namespace kiln {

// Runs `work` on this thread. The loops below, when called within it, use up to `threads` threads.
void WithThreads(int threads, const std::function<void()>& work);

// Calls `body` with each number from 0 up to `count`, in any order and on any thread.
void ParallelFor(int count, const std::function<void(int)>& body);

// The same in runs of `length` numbers, for a body that sets up buffers. The last run may be shorter.
void ParallelRuns(int count, int length, const std::function<void(int begin, int end)>& body);

}  // namespace kiln
