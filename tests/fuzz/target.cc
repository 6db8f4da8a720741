#include "fuzz/target.h"

#include <algorithm>
#include <fstream>

#include "base/error.h"
#include "text/utf8.h"

namespace cineloom {

std::filesystem::path FuzzInput::AsFile(std::string_view name) const {
  std::filesystem::path path = folder / name;
  // Some file systems wait for the disk when a file is emptied and written again.
  std::filesystem::remove(path);
  std::ofstream file(path, std::ios::binary);
  Promise(!(file << bytes).flush().fail(), "the scratch folder takes files");
  return path;
}

std::filesystem::path FuzzInput::AsConfinedFile(std::string_view name) const {
  std::string confined(bytes);
  std::ranges::replace_if(
      confined, [](char byte) { return byte == '/' || byte == '\\' || byte == '~'; }, '_');
  return FuzzInput{confined, folder}.AsFile(name);
}

bool FuzzTarget::Accepts(const FuzzInput& input) const {
  try {
    read(input);
    return true;
  } catch (const Error& error) {
    const std::string_view message = error.what();
    Promise(error.kind() != ErrorKind::kSystem, "bad input is not blamed on the machine");
    Promise(!message.empty() && IsValidUtf8(message), "a refusal is readable");
    return false;
  }
}

std::vector<FuzzTarget> AllFuzzTargets() {
  std::vector<FuzzTarget> all;
  for (const auto& some : {TextTargets(), InputTargets(), ReplyTargets()})
    all.insert(all.end(), some.begin(), some.end());
  return all;
}

}  // namespace cineloom
