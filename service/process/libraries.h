#pragma once

namespace kiln {

// Sets the process-wide options that a program using gRPC needs. Call it before any use of OpenSSL.
void ConfigureLibraries();

}  // namespace kiln
