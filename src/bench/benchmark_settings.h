#pragma once

#include <filesystem>
#include <map>
#include <string>

namespace cineloom {

struct BenchmarkKind;
struct BenchmarkRequest;

// A benchmark's options, from a command line or a job file. Every fault throws Error(kUsage), and
// names the option as the user wrote it.
class BenchmarkSettings {
 public:
  BenchmarkSettings(const BenchmarkKind& kind, const BenchmarkRequest& request);

  const std::filesystem::path& out() const { return out_; }
  // Empty for a command line.
  const std::filesystem::path& job_file() const { return job_file_; }

  bool Has(const std::string& name) const { return values_.contains(name); }
  void Require(const std::string& name) const;

  // Both are empty if the option is absent. A job file's paths are relative to it.
  std::string Text(const std::string& name) const;
  std::filesystem::path Path(const std::string& name) const;

  bool Flag(const std::string& name) const;
  // Both from 0 to `most`.
  double Number(const std::string& name, double most, double otherwise) const;
  int Count(const std::string& name, int most, int otherwise) const;

  // "--round-wait", or "`round_wait`".
  std::string Spelt(const std::string& name) const;

  [[noreturn]] void Fail(const std::string& message) const;

 private:
  std::filesystem::path out_;
  std::filesystem::path job_file_;
  std::map<std::string, std::string> values_;
};

}  // namespace cineloom
