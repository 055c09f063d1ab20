#include <fmt/core.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "cli/compile.h"
#include "cli/doctor.h"
#include "cli/explain/explain.h"
#include "cli/installation/installation.h"
#include "cli/layout.h"
#include "cli/reference.h"
#include "cli/report/report.h"
#include "cli/run.h"
#include "cli/valgrind.h"
#include "sanitizer/base/files.h"
#include "sanitizer/base/text.h"

namespace mpisan {
namespace {

// The command line of `compile`, `run` or `valgrind`, in three parts. Only ours is parsed: the
// others must reach their owners exactly as they were typed.
struct Words {
  Arguments ours;
  Arguments valgrinds;
  Arguments programs;
};

Words divide(const Arguments& words) {
  if (words.empty() || (words[0] != "compile" && words[0] != "run" && words[0] != "valgrind")) {
    return {words, {}, {}};
  }
  Words parts{{words[0]}, {}, {}};
  auto word = words.begin() + 1;
  while (word != words.end() && word->starts_with('-')) {
    const std::string& flag = *word++;
    if (flag == "--") break;
    const std::string name = flag.substr(0, flag.find('='));
    const bool takes_value = name == "--mpi" || name == "--options";
    const bool is_ours = words[0] != "valgrind" || takes_value || name == "--help" || name == "-h";
    (is_ours ? parts.ours : parts.valgrinds).push_back(flag);
    if (takes_value && name == flag && word != words.end()) parts.ours.push_back(*word++);
  }
  parts.programs.assign(word, words.end());
  return parts;
}

class CommandLine {
 public:
  explicit CommandLine(const Arguments& words) : words_(divide(words)) {
    app_.set_version_flag("--version", "mpisan " MPISAN_VERSION);
    app_.require_subcommand(0, 1);
    add_compile();
    add_run();
    add_valgrind();
    add_flags();
    add_layout();
    add_report();
    add_explain();
    add_doctor();
    add_reference();
  }

  int execute() {
    if (words_.ours.empty()) words_.ours.emplace_back("--help");
    require_known_command(words_.ours[0]);
    try {
      app_.parse(Arguments(words_.ours.rbegin(), words_.ours.rend()));
    } catch (const CLI::Success& request) {
      return app_.exit(request);
    } catch (const CLI::ParseError& error) {
      const std::string command = words_.ours[0].starts_with('-') ? "" : words_.ours[0] + " ";
      throw std::runtime_error(fmt::format("{} (see 'mpisan {}--help')", error.what(), command));
    }
    return status_;
  }

 private:
  void require_known_command(const std::string& word) {
    std::vector<std::string_view> names;
    for (const CLI::App* command : app_.get_subcommands({})) names.push_back(command->get_name());
    if (word.starts_with('-') || std::find(names.begin(), names.end(), word) != names.end()) return;
    if (word.find('/') != std::string::npos) {
      throw std::runtime_error(fmt::format("did you mean 'mpisan run {}'?", word));
    }
    throw std::runtime_error(
        fmt::format("unknown command '{}'; did you mean '{}'?", word, nearest_name(word, names)));
  }

  void add_mpi_option(CLI::App* command) {
    command->add_option("--mpi", launch_.mpi_family, "The MPI family, where mpisan cannot tell it")
        ->check(CLI::IsMember(mpi_families));
  }

  // A command that is followed by another program's command line.
  void add_starter(const std::string& name, const std::string& purpose, const std::string& example,
                   const std::function<void()>& start) {
    CLI::App* command = app_.add_subcommand(name, purpose)->footer("Example: " + example);
    add_mpi_option(command);
    if (name != "compile") {
      command->add_option("--options", launch_.options, "More settings for MPISAN_OPTIONS");
    }
    command->add_option("COMMAND", launch_.command, "What to start, and its arguments");
    command->callback([=, this] {
      if (words_.programs.empty()) {
        throw std::runtime_error(fmt::format("name what to start, as in '{}'", example));
      }
      launch_.command = words_.programs;
      start();
    });
  }

  void add_compile() {
    add_starter("compile", "Build with AddressSanitizer: checks every access to every buffer",
                "mpisan compile mpicc -g app.c -o app",
                [this] { compile(launch_.command, launch_.mpi_family); });
  }

  void add_run() {
    add_starter("run", "Check a program as it is, with no rebuild",
                "mpirun -n 4 mpisan run ./app input", [this] { run_natively(launch_); });
  }

  void add_valgrind() {
    add_starter("valgrind", "Check a program as it is under Valgrind, whose options may follow",
                "mpirun -n 4 mpisan valgrind --track-origins=yes ./app input",
                [this] { run_under_valgrind(launch_, words_.valgrinds); });
  }

  void add_flags() {
    CLI::App* command = app_.add_subcommand("flags", "Print the flags that 'compile' adds");
    const auto* compile_only =
        command->add_flag("--compile")->description("Only those for compiling");
    const auto* link_only =
        command->add_flag("--link")->description("Only those for linking a program");
    const auto* shared =
        command->add_flag("--shared")->description("Only those for linking a shared library");
    add_mpi_option(command);
    const auto* compiler = command->add_option(
        "--compiler", "The compiler, if the build calls it and not the wrapper");
    const auto* wrapper =
        command->add_option("WRAPPER", "The MPI compiler wrapper")->default_str("mpicc");
    command->callback([=, this] {
      const Toolchain toolchain({(*compiler ? compiler : wrapper)->as<std::string>()});
      const bool links = *link_only || *shared;
      Arguments flags;
      if (*compile_only || !links) flags = Arguments{"-g"} + toolchain.compile_flags();
      if (links || !*compile_only) {
        flags = flags + toolchain.asan_link_flags();
        if (!*shared) {
          flags = flags + runtime_link_flags(wrapper->as<std::string>(), launch_.mpi_family);
        }
      }
      fmt::print("{}\n", command_line(flags));
    });
  }

  void add_layout() {
    CLI::App* command =
        app_.add_subcommand("layout", "Print a type's layout, and the code for its datatype")
            ->footer("Example: mpisan layout ./app particle");
    const auto* program =
        command->add_option("PROGRAM", "A program or library built with -g")->required();
    const auto* type = command->add_option("TYPE", "A struct, class or derived type")->required();
    const auto* language = command->add_option("--language", "Of the code, if not the type's own")
                               ->check(CLI::IsMember({"c", "fortran"}, CLI::ignore_case));
    command->callback([=] {
      fmt::print("{}", layout_of(program->as<std::string>(), type->as<std::string>(),
                                 lower_case(language->as<std::string>())));
    });
  }

  void add_report() {
    CLI::App* command = app_.add_subcommand("report", "Merge the findings of a job's ranks");
    command->footer("Example: MPISAN_OPTIONS=report_dir=DIR mpirun -n 4 ./app; mpisan report DIR");
    command->add_option("DIR", report_.paths, "A folder that report_dir named, or a file in one")
        ->required();
    command->add_option("--format", report_.format, "The form of the report: text by default")
        ->check(CLI::IsMember(report_formats()));
    command->add_option("-o,--output", report_.output, "Write to this file");
    command->add_option("--suppressions", report_.suppressions, "Leave out what this file lists");
    command->callback([this] { status_ = write_report(report_); });
  }

  void add_explain() {
    CLI::App* command = app_.add_subcommand("explain", "Explain a kind of finding, or list them");
    command->add_option("KIND", operand_, "Such as buffer-overflow");
    command->callback([this] {
      fmt::print("{}", operand_.empty() ? list_of_kinds() : explain(kind_named(operand_)));
    });
  }

  void add_doctor() {
    CLI::App* command = app_.add_subcommand("doctor", "Say which checks work here, and try them");
    command->add_option("PROGRAM", operand_, "Also say which checks this program gets");
    command->callback([this] { status_ = doctor(operand_); });
  }

  // For the build and the manual, and so not listed.
  void add_reference() {
    CLI::App* command = app_.add_subcommand("reference")->group("");
    command->add_option("PAGE", operand_)->required();
    command->callback([this] {
      const std::map<std::string, std::string> pages{{"man", man_page(command_help())},
                                                     {"bash", bash_completion(command_help())},
                                                     {"kinds", kinds_page()},
                                                     {"options", options_page()}};
      if (!pages.contains(operand_)) throw std::runtime_error("there is no page " + operand_);
      fmt::print("{}", pages.at(operand_));
    });
  }

  std::vector<CommandHelp> command_help() {
    std::vector<CommandHelp> commands;
    for (CLI::App* command : app_.get_subcommands({})) {
      if (command->get_group().empty()) continue;
      CommandHelp help{command->get_name(), command->get_description(), "", {}};
      for (const CLI::Option* option : command->get_options()) {
        const std::string name = option->get_name();
        if (option->get_positional()) {
          help.operands += " " + name;
        } else if (option != command->get_help_ptr()) {
          help.flags.push_back({name, option->get_description()});
        }
      }
      commands.push_back(help);
    }
    return commands;
  }

  Words words_;
  CLI::App app_{"A memory sanitizer for MPI programs in C, C++ and Fortran.", "mpisan"};
  Launch launch_;
  ReportRequest report_;
  std::string operand_;
  int status_ = 0;
};

}  // namespace
}  // namespace mpisan

int main(int argc, char** argv) {
  try {
    return mpisan::CommandLine({argv + 1, argv + argc}).execute();
  } catch (const std::exception& error) {
    mpisan::refuse_to_run(error.what());
  }
}
