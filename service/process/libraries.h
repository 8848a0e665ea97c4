#pragma once

namespace kiln {

// Settings of the whole process, for a program that uses gRPC. It must come before any use of OpenSSL.
void ConfigureLibraries();

}  // namespace kiln
