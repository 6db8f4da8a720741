#include "support/test_files.h"

#include <cstdlib>

#include "base/error.h"
#include "base/files.h"

namespace cineloom {

namespace fs = std::filesystem;

ScratchFolder::ScratchFolder() {
  std::string name = fs::temp_directory_path() / "cineloom-test-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw Error(ErrorKind::kSystem, "cannot make " + name);
  path_ = fs::canonical(name);
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

fs::path ScratchFolder::Write(const fs::path& name, std::string_view bytes) const {
  fs::path file = path_ / name;
  MakeFolders(file.parent_path());
  PublishFile(file, bytes);
  return file;
}

void SharedFilesTest::SetUp() {
  if (fs::is_directory(Shared("footage"))) return;
  ASSERT_EQ(secure_getenv("CI"), nullptr) << "CI must have ../shared";
  GTEST_SKIP() << "needs ../shared";
}

// Tests run from the root of the checkout.
fs::path SharedFilesTest::Shared(const fs::path& name) { return fs::path("../shared") / name; }

void ExportedModelsTest::SetUp() {
  SharedFilesTest::SetUp();
  if (secure_getenv("CINELOOM_TEST_MODELS") != nullptr) return;
  ASSERT_EQ(secure_getenv("CI"), nullptr) << "CI must set CINELOOM_TEST_MODELS";
  GTEST_SKIP() << "needs CINELOOM_TEST_MODELS=$(tools/export-models)";
}

fs::path ExportedModelsTest::Exported(const fs::path& name) {
  return secure_getenv("CINELOOM_TEST_MODELS") / name;
}

std::string ErrorFrom(const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "(no error)";
}

}  // namespace cineloom
