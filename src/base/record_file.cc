#include "base/record_file.h"

#include <fmt/format.h>

#include <cerrno>
#include <charconv>

#include "base/error.h"
#include "base/hash.h"

// A record is its length and its hash, both in hexadecimal, and then its bytes. An empty one ends
// the file.

namespace cineloom {
namespace {

constexpr int64_t kLengthDigits = 16;
constexpr int64_t kHeaderBytes = kLengthDigits + 32;

std::string HeaderOf(std::string_view record) {
  return fmt::format("{:0{}x}{}", record.size(), kLengthDigits, HashBytes(record));
}

}  // namespace

RecordWriter::RecordWriter(const std::filesystem::path& path)
    : path_(path), file_(path), stream_(file_.path(), std::ios::binary) {
  Check();
}

void RecordWriter::Check() const {
  if (stream_) return;
  throw Error(ErrorKind::kSystem,
              fmt::format("cannot write {}: {}", Printable(path_), SystemErrorText(errno)));
}

void RecordWriter::Write(std::string_view record) {
  stream_ << HeaderOf(record) << record;
  Check();
}

void RecordWriter::Add(std::string_view record) {
  if (record.empty()) throw std::logic_error("an empty record would end the file");
  Write(record);
}

void RecordWriter::Publish() {
  Write({});
  stream_.close();
  Check();
  file_.Publish();
}

std::optional<std::string> RecordReader::Next() {
  const std::string header = file_.Read(offset_, kHeaderBytes);
  int64_t length = 0;
  if (std::ssize(header) == kHeaderBytes) {
    std::from_chars(header.data(), header.data() + kLengthDigits, length, 16);
  }
  std::string record = file_.Read(offset_ + kHeaderBytes, length);
  if (header != HeaderOf(record)) {
    throw Error(ErrorKind::kBadInput, Printable(path_) + " is damaged; run the command again");
  }
  if (record.empty()) return std::nullopt;
  offset_ += kHeaderBytes + length;
  return record;
}

bool IsWholeRecordFile(const std::filesystem::path& path) {
  if (!FileExists(path)) return false;
  try {
    RecordReader reader(path);
    while (reader.Next()) continue;
    return true;
  } catch (const Error&) {
    return false;
  }
}

}  // namespace cineloom
