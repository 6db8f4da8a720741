#pragma once

#include <filesystem>

namespace cineloom {

// A file that comes with the program, such as "lib/libcineloom_mpi.so". A build folder and an
// installation are laid out alike around bin/, so no path is compiled in, and either may move.
std::filesystem::path InstalledFile(const std::filesystem::path& name);

// Starts the Open MPI that comes with the program, and takes mpirun's arguments.
std::filesystem::path OwnMpirun();

}  // namespace cineloom
