#pragma once

#include <string>
#include <vector>

// The reference documents, made from the same tables as the code so that they cannot drift.
namespace mpisan {

struct CommandHelp {
  struct Flag {
    std::string name;
    std::string meaning;
  };
  std::string name;
  std::string purpose;
  std::string operands;
  std::vector<Flag> flags;
};

std::string man_page(const std::vector<CommandHelp>& commands);
std::string bash_completion(const std::vector<CommandHelp>& commands);
std::string kinds_page();
std::string options_page();

}  // namespace mpisan
