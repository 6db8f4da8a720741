#include "archive/archive.h"

#include <H5FDsec2.h>
#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <fstream>
#include <highfive/highfive.hpp>
#include <mutex>
#include <vector>

#include "archive/layout.h"
#include "archive/seal.h"
#include "base/error.h"
#include "base/files.h"
#include "schema/memory.pb.h"

#ifndef H5_HAVE_THREADSAFE
#error "units read and write archives on several threads, so HDF5 must be built thread-safe"
#endif

namespace cineloom {
namespace {

namespace fs = std::filesystem;
namespace h5 = HighFive;

constexpr std::string_view kFormat = "cineloom-memory";
constexpr size_t kJpegBytesPerChunk = 1 << 16;

struct FileAccess {
  static void apply(hid_t properties) {
    H5Pset_fapl_sec2(properties);  // The seal is read through its descriptor.
    // Locks fail on some cluster file systems, and a published archive never changes.
    H5Pset_file_locking(properties, false, true);
    // The oldest layout whose metadata has checksums, and none that HDF5 1.10 cannot open.
    H5Pset_libver_bounds(properties, H5F_LIBVER_V18, H5F_LIBVER_V110);
    // Each chunk is read or written once, so a cache would only hold memory and put off errors.
    H5Pset_cache(properties, 0, 1, 0, 1);
  }
};

struct FileCreation {
  static void apply(hid_t properties) { H5Pset_obj_track_times(properties, false); }
};

// Call before HDF5 is used on a thread.
void PrepareHdf5() {
  static std::once_flag once;
  std::call_once(once, [] {
    H5dont_atexit();  // Its clean-up crashes on a file that a full disk kept from closing.
    h5::register_logging_callback([](auto&&...) {});
  });
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
}

h5::File OpenFile(const fs::path& path, h5::File::AccessMode mode) {
  PrepareHdf5();
  h5::FileAccessProps access;
  access.add(FileAccess{});
  h5::FileCreateProps creation;
  creation.add(FileCreation{});
  return {path.native(), mode, creation, access};
}

void WriteJpegs(h5::Group frames, int count, const std::function<std::string(int)>& jpeg_of) {
  h5::DataSet bytes =
      CreateColumn(frames, "jpeg", h5::AtomicType<uint8_t>(), 0, kJpegBytesPerChunk);
  std::vector<int64_t> offsets{0};
  std::string waiting;
  size_t written = 0;
  for (int i = 0; i < count; ++i) {
    waiting += jpeg_of(i);
    offsets.push_back(static_cast<int64_t>(written + waiting.size()));
    const size_t ready =
        i + 1 == count ? waiting.size() : waiting.size() / kJpegBytesPerChunk * kJpegBytesPerChunk;
    if (ready == 0) continue;
    bytes.resize({written + ready});
    bytes.select({written}, {ready}).write_raw(waiting.data(), h5::AtomicType<uint8_t>());
    waiting.erase(0, ready);
    written += ready;
  }
  constexpr size_t kOffsetsPerChunk = 256;
  CreateColumn(frames, "jpeg_offsets", h5::AtomicType<int64_t>(), offsets.size(), kOffsetsPerChunk)
      .write(offsets);
}

std::string ReadBytes(const h5::DataSet& column, size_t offset, size_t count) {
  std::string bytes(count, '\0');
  column.select({offset}, {count}).read_raw(bytes.data(), h5::AtomicType<uint8_t>());
  return bytes;
}

[[noreturn]] void FailAsDamaged(const fs::path& path, const std::string& message) {
  // Where the mark cannot be written, no job has left a stamp or could mend the archive.
  if (path.extension() == kArchiveExtension) std::ofstream(DamageMarkOf(path)).close();
  throw Error(ErrorKind::kBadInput, message);
}

// Runs `read`, and reports whatever HDF5 throws as damage to the archive.
template <typename Read>
auto Guarded(const fs::path& path, const Read& read) {
  PrepareHdf5();
  try {
    return read();
  } catch (const Error&) {
    throw;
  } catch (const std::exception& error) {
    FailAsDamaged(path, fmt::format("cannot read {}: it is damaged ({}); analyse its film again",
                                    Printable(path), Printable(error.what())));
  }
}

[[noreturn]] void FailAsForeign(const fs::path& path) {
  FailAsDamaged(path, Printable(path) + " is not a Cineloom archive");
}

[[noreturn]] void FailToWrite(const fs::path& path, std::string_view cause) {
  throw Error(ErrorKind::kSystem, fmt::format("cannot write {}: {}", Printable(path), cause));
}

}  // namespace

fs::path ArchivePath(const fs::path& folder, std::string_view film_id) {
  return folder / fmt::format("{}{}", film_id, kArchiveExtension);
}

fs::path DamageMarkOf(const fs::path& archive) {
  return archive.parent_path() / ".cineloom" / ("damaged-" + archive.stem().native());
}

void WriteArchive(const fs::path& path, const Memory& memory,
                  const std::function<std::string(int)>& jpeg_of) {
  PendingFile pending(path);
  try {
    errno = 0;
    h5::File file = OpenFile(pending.path(), h5::File::Truncate);
    h5::Group root = file.getGroup("/");
    root.createAttribute("format", std::string(kFormat));
    root.createAttribute("format_version", kArchiveFormatVersion);
    WriteFields(memory, root);
    WriteJpegs(root.getGroup("key_frames"), memory.key_frames_size(), jpeg_of);
    file.flush();
  } catch (const h5::Exception& error) {
    FailToWrite(path, errno != 0 ? SystemErrorText(errno) : error.what());
  }
  if (const int code = AppendSeal(pending.path()); code != 0)
    FailToWrite(path, SystemErrorText(code));
  // A write that fails while an object closes throws nothing, so only reading back proves the file.
  try {
    const ArchiveReader written(pending.path());
    if (!written.HasSeal()) FailToWrite(path, "it is cut short");
    written.Verify();
  } catch (const Error&) {
    FailToWrite(path, "it does not read back; is the disk full?");
  }
  pending.Publish();
}

struct ArchiveReader::State {
  fs::path path;
  h5::File file;
  int format_version = 0;
  // HDF5's own, since a job may give the path to another file while this one is open.
  int descriptor = -1;
  // Where HDF5's own part ends.
  int64_t end = 0;
  std::atomic<bool> seal_checked = false;
};

ArchiveReader::ArchiveReader(const fs::path& path, Check check) {
  if (InputFile(path).Read(0, 4) != "\x89HDF") FailAsForeign(path);
  Guarded(path, [&] {
    state_ = std::make_unique<State>(path, OpenFile(path, h5::File::ReadOnly));
    const h5::File& file = state_->file;
    if (!file.hasAttribute("format") || !file.hasAttribute("format_version")) FailAsForeign(path);
    state_->format_version = file.getAttribute("format_version").read<int>();
    void* handle = nullptr;
    haddr_t end = 0;
    if (H5Fget_vfd_handle(file.getId(), H5P_DEFAULT, &handle) < 0 ||
        H5Fget_eoa(file.getId(), &end) < 0) {
      throw std::runtime_error("its length is unknown");
    }
    state_->descriptor = *static_cast<int*>(handle);
    state_->end = static_cast<int64_t>(end);
    // Before any text is read: HDF5 takes the heap that holds it on trust.
    if (check == Check::kFirst && format_version() <= kArchiveFormatVersion) CheckSeal();
    if (file.getAttribute("format").read<std::string>() != kFormat) FailAsForeign(path);
  });
  if (format_version() > kArchiveFormatVersion) {
    throw NewerFormatError(Printable(path), format_version(), kArchiveFormatVersion);
  }
}

bool ArchiveReader::HasSeal() const { return SizeOfOpenFile(state_->descriptor) != state_->end; }

void ArchiveReader::CheckSeal() const {
  if (state_->seal_checked || !HasSeal()) return;
  Guarded(state_->path, [&] {
    if (!HasSealAt(state_->descriptor, state_->end))
      throw std::runtime_error("its checksum is wrong");
  });
  state_->seal_checked = true;
}

ArchiveReader::~ArchiveReader() = default;

int ArchiveReader::format_version() const { return state_->format_version; }

Memory ArchiveReader::Read(Fields fields, bool wanted) const {
  return Guarded(state_->path, [&] {
    Memory memory;
    ReadFields(
        state_->file.getGroup("/"),
        [&](int field) { return (std::ranges::count(fields, field) > 0) == wanted; }, memory);
    return memory;
  });
}

Memory ArchiveReader::ReadOnly(Fields fields) const { return Read(fields, true); }

Memory ArchiveReader::ReadAllBut(Fields fields) const { return Read(fields, false); }

Memory ArchiveReader::ReadAll() const {
  CheckSeal();
  return ReadAllBut({});
}

Observed ArchiveReader::ReadObserved(Fields fields) const {
  return Guarded(state_->path, [&] {
    Observed observed;
    if (!state_->file.exist("observed")) return observed;
    ReadFields(
        state_->file.getGroup("observed"),
        [&](int field) { return std::ranges::count(fields, field) > 0; }, observed);
    return observed;
  });
}

std::string ArchiveReader::ReadJpeg(int key_frame) const {
  return Guarded(state_->path, [&] {
    const auto span = state_->file.getDataSet("key_frames/jpeg_offsets")
                          .select({static_cast<size_t>(key_frame)}, {2})
                          .read<std::vector<size_t>>();
    return ReadBytes(state_->file.getDataSet("key_frames/jpeg"), span[0], span[1] - span[0]);
  });
}

Memory ArchiveReader::Verify() const {
  Memory memory = ReadAll();
  Guarded(state_->path, [&] {
    const auto offsets =
        state_->file.getDataSet("key_frames/jpeg_offsets").read<std::vector<size_t>>();
    const h5::DataSet jpeg = state_->file.getDataSet("key_frames/jpeg");
    const size_t size = offsets.at(offsets.size() - 1);
    for (size_t at = 0; at < size; at += kJpegBytesPerChunk) {
      ReadBytes(jpeg, at, std::min(kJpegBytesPerChunk, size - at));
    }
  });
  return memory;
}

}  // namespace cineloom
