#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

namespace cineloom {

// A folder that lasts for one test.
class ScratchFolder {
 public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  const std::filesystem::path& path() const { return path_; }

  // Writes a file, with any folders in `name`, and returns its path.
  std::filesystem::path Write(const std::filesystem::path& name, std::string_view bytes) const;

 private:
  std::filesystem::path path_;
};

// The fixture of tests that read ../shared. Without that folder they skip, or in CI fail.
class SharedFilesTest : public testing::Test {
 protected:
  void SetUp() override;
  static std::filesystem::path Shared(const std::filesystem::path& name);
};

// The fixture of tests that also need the weights which tools/export-models makes. Without
// CINELOOM_TEST_MODELS they skip, or in CI fail.
class ExportedModelsTest : public SharedFilesTest {
 protected:
  void SetUp() override;
  static std::filesystem::path Exported(const std::filesystem::path& name);
};

// The message of the Error that `action` throws, or "(no error)".
std::string ErrorFrom(const std::function<void()>& action);

}  // namespace cineloom
