// Parallel loops. They wrap oneTBB, whose own headers are slow to compile.
#pragma once

#include <functional>

namespace kiln {

// Runs `work` on this thread. The loops below, when called within it, use up to `threads` threads.
void WithThreads(int threads, const std::function<void()>& work);

// Calls `body` with each number from 0 up to `count`, in any order and on any thread.
void ParallelFor(int count, const std::function<void(int)>& body);

// Like ParallelFor, but `body` gets runs of `length` numbers (the last may be short), to reuse its buffers.
void ParallelRuns(int count, int length, const std::function<void(int begin, int end)>& body);

}  // namespace kiln
